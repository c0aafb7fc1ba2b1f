"""The numbers for the Monday leads mail.  python3 system/weekly_report.py data [SINCE]"""
import csv
import os
import re
import sys
from collections import Counter

RESTART = re.compile(r"restart|bounce|kick|\brst\b", re.I)
ROLLBACK = re.compile(r"rolled back|revert", re.I)
NOTHING = re.compile(r"cleared|no action|noise", re.I)


def fix_of(note):
    for label, pattern in (("restart", RESTART), ("rollback", ROLLBACK), ("nothing", NOTHING)):
        if pattern.search(note):
            return label
    return "other"


def main(folder, since="2026"):
    with open(os.path.join(folder, "tickets.csv")) as f:
        tickets = [t for t in csv.DictReader(f) if t["paged_at"] >= since]
    if not tickets:
        sys.exit("no tickets")
    night = [t for t in tickets if not "07" <= t["paged_at"][11:13] < "22"]
    print("pages: %d (%d at night)" % (len(tickets), len(night)))
    print("\nresolved by")
    for team, n in Counter(t["resolved_by"] for t in tickets).most_common():
        print("  %-12s %5d" % (team, n))
    print("\nwhat fixed it")
    for fix, n in Counter(fix_of(t["resolution"]) for t in tickets).most_common():
        print("  %-12s %4.0f%%" % (fix, 100.0 * n / len(tickets)))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:3])
