import csv
import os

DATA = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "..", "data")


def rows(name):
    with open(os.path.join(DATA, name), newline="") as f:
        return list(csv.DictReader(f))


def by_half_hour(name, day):
    out = {}
    for r in rows(name):
        if r["date"] == day:
            out.setdefault(r["time"], []).append(r)
    return out
