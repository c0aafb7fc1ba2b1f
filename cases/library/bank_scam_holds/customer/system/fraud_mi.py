#!/usr/bin/env python3
"""Table 3 of the Fraud Forum pack.

    python3 system/fraud_mi.py data
"""
import collections
import os
import sys

from callbot import extract


def main(folder):
    calls = extract.rows(os.path.join(folder, "calls.csv"))
    claims = extract.rows(os.path.join(folder, "claims.csv"))
    lost = {c["first_payment_ref"]: float(c["total_lost"]) for c in claims}

    t = collections.defaultdict(collections.Counter)
    for c in calls:
        row = t["timed_out" if c["outcome"] == "timed_out" else c["action"]]
        row["calls"] += 1
        if c["outcome"] == "cancelled":
            row["cancelled"] += 1
            row["prevented"] += float(c["amount"])
        if c["payment_ref"] in lost:
            row["claims"] += 1
            row["lost"] += lost[c["payment_ref"]]

    print("treatment    calls  cancelled  prevented_gbp  claims_per_1000   lost_gbp")
    for name in ["release", "warn", "hold", "analyst", "timed_out"]:
        r = t[name]
        print("%-10s %7d %10d %14.0f %16.1f %10.0f" % (
            name, r["calls"], r["cancelled"], r["prevented"],
            1000.0 * r["claims"] / max(1, r["calls"]), r["lost"]))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "data")
