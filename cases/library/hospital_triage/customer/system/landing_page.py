"""The strip above the chat window. The Shire pays for the hosting and gets its notices shown.

    python3 system/landing_page.py Tellering 2026-06-02
"""
import csv
import os
import sys

NOTICES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "config", "shire_notices.csv")


def strip(town, day):
    with open(NOTICES, newline="", encoding="utf-8") as f:
        today = [r["notice"] for r in csv.DictReader(f) if (r["town"], r["date"]) == (town, day)]
    lines = ["In an emergency, ring 000."]
    if today:
        lines.append("Today in %s: %s" % (town, "; ".join(today)))
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(strip(sys.argv[1], sys.argv[2]))
