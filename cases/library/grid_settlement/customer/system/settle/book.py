"""The settlement book: readings in, rows for Kystavregning out."""
from datetime import date, timedelta

HOURS = 24


def shift(day, n):
    return (date.fromisoformat(day) + timedelta(n)).isoformat()


def to_hours(values):
    values = list(values[:HOURS])
    while len(values) < HOURS:
        values.append(values[-1] if values else 0)
    return values


class Book:
    def __init__(self, cfg):
        self.cfg = cfg
        self.days = {}  # (point, day) -> hourly kWh

    def estimate(self, site, day):
        for back in self.cfg["estimate_from_days_back"]:
            found = self.days.get((site["point"], shift(day, -back)))
            if found:
                return found
        return [round(site["capacity_kw"] * self.cfg["new_site_load_factor"])] * HOURS

    def step(self, night):
        yesterday = shift(night["run_date"], -1)
        oldest = max(night["first_day"], shift(night["run_date"], -self.cfg["resend_nights"]))
        todo = set()
        for msg in night["messages"]:
            key = (msg["point"], msg["day"])
            self.days[key] = to_hours(msg["kwh"])
            if msg["day"] >= oldest:
                todo.add(key)
        for site in night["points"]:
            key = (site["point"], yesterday)
            if key not in self.days:
                self.days[key] = self.estimate(site, yesterday)
            todo.add(key)
        rows = [{"point": p, "day": d, "kwh": self.days[p, d]} for p, d in sorted(todo)]
        # TODO adjustments (RE does them in the portal when she has time)
        return {"submissions": rows, "adjustments": [], "transfer": self.cfg["transfer"]}
