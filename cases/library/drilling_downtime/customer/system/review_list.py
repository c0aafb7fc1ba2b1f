#!/usr/bin/env python3
# June's month end list, she prints it
# usage: review_list.py EXPORT_DIR coded.csv YYYY-MM
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
from npt import exports

PER_PAGE = 18   # landscape, with room to write


def main(folder, coded_path, month):
    lines = dict((l["line_id"], l) for l in exports.load(folder)["downtime"])
    todo = []
    for c in exports.read(coded_path):
        l = lines.get(c["line_id"])
        if l and c["party"] == "REVIEW" and l["start"].startswith(month):
            todo.append(l)

    if not todo:
        print("Nothing to review for " + month)
    for n, l in enumerate(todo):
        if n % PER_PAGE == 0:
            if n:
                print("\f")
            print("DOWNTIME REVIEW %s   page %d" % (month, n // PER_PAGE + 1))
            print()
        print("%3d. %s  %s  %s  %sh  %s" % (n + 1, l["line_id"], l["rig"], l["start"], l["hours"], l["remarks"][:70]))
        print("     spoke to ______________   Brannock / not theirs")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: review_list.py EXPORT_DIR coded.csv YYYY-MM")
    main(*sys.argv[1:])
