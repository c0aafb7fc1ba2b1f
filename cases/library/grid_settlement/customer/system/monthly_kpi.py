"""The two figures on the operations slide.

    python3 system/monthly_kpi.py data
"""
import os
import sys
from collections import Counter

from settle import archive

LOG = os.path.join(os.path.dirname(os.path.abspath(__file__)), "logs", "nightly.log")


def main(folder):
    runs, late, rows, complete = Counter(), Counter(), Counter(), Counter()
    with open(LOG) as f:
        for line in f:
            if "transfer done" in line:
                runs[line[:7]] += 1
                late[line[:7]] += "LATE" in line
    for row in archive.table(folder, "book.csv"):
        rows[row["day"][:7]] += 1
        complete[row["day"][:7]] += row["status"] == "OK"
    print("month    on time  complete")
    for month in sorted(rows):
        print("%s  %6.1f%%  %7.1f%%" % (
            month, 100 - 100 * late[month] / runs[month], 100 * complete[month] / rows[month]))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "data")
