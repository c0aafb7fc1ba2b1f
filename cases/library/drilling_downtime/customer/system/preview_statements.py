#!/usr/bin/env python3
# what the statements will look like, before AP's system makes the real ones
# usage: preview_statements.py EXPORT_DIR coded.csv [YYYY-MM]
import os
import sys
from collections import defaultdict

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
from npt import exports


def main(folder, coded_path, month=None):
    tables = exports.load(folder)
    rates = exports.day_rates(tables)
    lines = dict((l["line_id"], l) for l in tables["downtime"])
    stm = defaultdict(list)
    for c in exports.read(coded_path):
        if c["party"] != "CONTRACTOR" or not float(c["claim_hours"] or 0):
            continue
        l = lines[c["line_id"]]
        if month and not l["start"].startswith(month):
            continue
        stm[(l["start"][:7], l["rig"])].append((l, float(c["claim_hours"])))

    grand = 0
    for (m, rig) in sorted(stm):
        print("CS-%s-%s%s" % (rig[2:], m[2:4], m[5:]))
        tot = 0
        for l, h in stm[(m, rig)]:
            usd = h * rates[rig] / 24
            tot += usd
            print("  %s %s %5.2fh %9.0f  %s" % (l["line_id"], l["start"], h, usd, l["remarks"][:60]))
        print("  %41.0f" % tot)
        grand += tot
    print("TOTAL CLAIMED %.0f" % grand)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit("usage: preview_statements.py EXPORT_DIR coded.csv [YYYY-MM]")
    main(*sys.argv[1:4])
