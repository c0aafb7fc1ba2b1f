"""Rebuilds the scheduler's nightly input from the archive in data/."""
import csv
import os
from collections import defaultdict


def table(folder, name):
    with open(os.path.join(folder, name), newline="", encoding="utf-8") as f:
        return list(csv.DictReader(f))


def nights(folder):
    points = table(folder, "points.csv")
    for p in points:
        p["capacity_kw"] = int(p["capacity_kw"])
    swaps = table(folder, "swaps.csv")
    for s in swaps:
        s["old_ct"], s["new_ct"] = int(s["old_ct"]), int(s["new_ct"])
    inbox = defaultdict(list)
    for m in table(folder, "messages.csv"):
        m["seq"] = int(m["seq"])
        m["kwh"] = [int(v) for v in m["kwh"].split()]
        inbox[m["received"][:10]].append(m)
    first_day = min(m["day"] for msgs in inbox.values() for m in msgs)
    for run_date in sorted(inbox):
        yield {
            "run_date": run_date,
            "first_day": first_day,
            "points": points,
            "swaps": [s for s in swaps if s["fitted"] < run_date],
            "messages": inbox[run_date],
        }
