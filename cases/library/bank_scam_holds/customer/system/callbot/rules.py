# Routing for the held payments line. Bands are owned by Fraud Risk (GP).


def band(score, cfg):
    for name in ("analyst", "hold", "warn"):
        if score >= cfg["bands"][name]:
            return name
    return "release"


def route(call, desk, cfg):
    # CHG-2291
    if call.get("markers") and cfg.get("hold_marked_accounts", True):
        return {"action": "hold", "say": "routine_checks"}

    action = band(int(call["score"]), cfg)

    if call["amount"] >= cfg["always_refer_from"]:
        action = "analyst"
    if action == "release" and call["age"] >= cfg["always_warn_age"]:
        action = "warn"

    # if action == "analyst" and desk["wait_minutes"] > 30:
    #     action = "hold"

    return {"action": action, "say": cfg["scripts"][action]}
