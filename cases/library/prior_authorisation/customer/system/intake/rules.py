# Intake rules. Ported from the clerks' checklist, see CHANGES.txt.
import datetime


def business_days(start, end):
    a = datetime.date.fromisoformat(start[:10]).toordinal()
    b = datetime.date.fromisoformat(end[:10]).toordinal()
    return sum(1 for n in range(a, b) if (n - 1) % 7 < 5)


def checklist(case, criteria):
    items = None
    for edition in criteria["editions"]:
        if edition["effective"] and edition["effective"] <= case["received"][:10]:
            items = edition["items"][case["procedure"]]
    return items


def findings(case):
    out = {}
    for p in case["papers"]:  # later copies win
        out[p["item"]] = p["finding"]
    return out


def next_step(today, case, criteria, cfg):
    needed = checklist(case, criteria)
    have = findings(case)
    if any(have.get(i) == "fails" for i in needed):
        return {"action": "physician"}
    missing = [i for i in needed if i not in have]
    if not missing:
        return {"action": "approve"}

    if today >= case["due"]:
        return {"action": cfg["when_due"]}
    if not case["letter"]:
        if cfg["letter"] == "packet":
            return {"action": "ask", "items": list(needed)}
        return {"action": "ask", "items": missing}
    waited = business_days(case["received"], today)
    if waited >= cfg.get("give_up_after", 99):
        return {"action": cfg["when_due"]}
    if waited + 1 >= cfg.get("give_up_after", 99):
        return {"action": "nurse"}
    if business_days(today, case["due"]) <= cfg["nurse_days_before_due"]:
        return {"action": "nurse"}
    return {"action": "wait"}


def run(today, cases, criteria, cfg):
    orders = []
    for case in cases:
        step = next_step(today, case, criteria, cfg)
        step["case_id"] = case["case_id"]
        orders.append(step)
    return orders
