#!/usr/bin/env python3
# downtime page for the monthly ops pack. paste into the slide, Courier 9
# usage: kpi_pack.py EXPORT_DIR coded.csv
import calendar
import os
import sys
from collections import defaultdict

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
from npt import exports

TARGET_PCT = 8.0    # 2025 goal sheet
BAR = 40


def rig_hours(month, n_rigs):
    y, m = month.split("-")
    return calendar.monthrange(int(y), int(m))[1] * 24 * n_rigs


def tally(tables, coded):
    rates = exports.day_rates(tables)
    claim = dict((c["line_id"], float(c["claim_hours"] or 0)) for c in coded if c["party"] == "CONTRACTOR")
    down = defaultdict(float)
    usd = defaultdict(float)
    for l in tables["downtime"]:
        k = (l["start"][:7], l["rig"])
        down[k] += float(l["hours"])
        usd[k] += claim.get(l["line_id"], 0) * rates[l["rig"]] / 24
    return down, usd


def trend(down, usd, n_rigs):
    months = sorted(set(m for m, _ in down))
    won = dict((m, sum(v for k, v in usd.items() if k[0] == m)) for m in months)
    top = max(won.values()) or 1
    print("month     NPT %   credits won")
    for m in months:
        pct = 100 * sum(v for k, v in down.items() if k[0] == m) / rig_hours(m, n_rigs)
        flag = "*" if pct > TARGET_PCT else " "
        print("%s  %5.1f%s  %11s  %s" % (m, pct, flag, "{:,.0f}".format(won[m]), "#" * int(BAR * won[m] / top)))
    print("* over target")
    return months[-1]


def league(down, usd, month):
    print("%s, worst first" % month)
    rigs = sorted((k for k in down if k[0] == month), key=down.get, reverse=True)
    for k in rigs:
        print("  %s  %6.1f h  %9s" % (k[1], down[k], "{:,.0f}".format(usd[k])))
    # print("best rig: " + rigs[-1][1])   # Dutch says it jinxes them


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: kpi_pack.py EXPORT_DIR coded.csv")
    t = exports.load(sys.argv[1])
    down, usd = tally(t, exports.read(sys.argv[2]))
    last = trend(down, usd, len(t["rigs"]))
    print()
    league(down, usd, last)
