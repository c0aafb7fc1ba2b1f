import csv
import os

# RigBook drops all four in the same folder
TABLES = ["downtime", "mud_checks", "rentals", "rigs"]


def read(path):
    with open(path, newline="", encoding="utf-8-sig") as f:   # -sig: someone opened one in Excel once
        return [dict((k, (v or "").strip()) for k, v in r.items()) for r in csv.DictReader(f)]


def load(folder):
    out = {}
    for t in TABLES:
        p = os.path.join(folder, t + ".csv")
        if os.path.exists(p):
            out[t] = read(p)
        elif t == "downtime":
            raise IOError("no downtime.csv in " + folder)
        else:
            out[t] = []
    return out


def day_rates(tables):
    return dict((r["rig"], float(r["day_rate_usd"])) for r in tables["rigs"])
