#!/usr/bin/env python3
# 6am ops summary. started for Warren, parked when Kit left
# usage: morning_mail.py EXPORT_DIR [YYYY-MM-DD]
import os
import sys
from collections import defaultdict

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
from npt import coder, exports

TO = ["drilling-leads@tarnridge.example"]


def body(tables, day):
    by_rig = defaultdict(list)
    for l in tables["downtime"]:
        if l["start"].startswith(day):
            by_rig[l["rig"]].append(l)
    out = ["Downtime for " + day, ""]
    if not by_rig:
        out.append("None reported.")
    for rig in sorted(by_rig):
        ls = by_rig[rig]
        out.append("%s (%s): %.1f h" % (rig, ls[0]["well"], sum(coder.to_hours(l["hours"]) for l in ls)))
        for l in ls:
            out.append("    %s  %s" % (l["start"][11:], l["remarks"]))
    # TODO footage, days vs plan, make it sound less like a robot
    return "\n".join(out)


if __name__ == "__main__":
    t = exports.load(sys.argv[1])
    d = sys.argv[2] if len(sys.argv) > 2 else max(l["start"] for l in t["downtime"])[:10]
    print("To: " + ", ".join(TO))
    print(body(t, d))   # TODO smtp, waiting on IT ticket
