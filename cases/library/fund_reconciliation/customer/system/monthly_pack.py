"""Usage: monthly_pack.py DATA_FOLDER. The two figures for the operations pack."""
import sys
from collections import Counter

import morning
from rec import archive


def main(folder):
    count = Counter()
    for day in archive.mornings(folder):
        count[day["date"][:7], "lines"] += len(day["lines"])
        count[day["date"][:7], "matched"] += len(morning.run(day)["matches"])
    for review in archive.read(folder, "reviews"):
        count[review["date"][:7], "looks"] += 1
        count[review["date"][:7], "breaks"] += review["result"] == "break"
    print("month    auto-match  analyst hit rate")
    for month in sorted({month for month, _ in count}):
        print("%s  %9.0f%%  %15.0f%%" % (
            month, 100 * count[month, "matched"] / count[month, "lines"],
            100 * count[month, "breaks"] / max(count[month, "looks"], 1)))


if __name__ == "__main__":
    main(sys.argv[1])
