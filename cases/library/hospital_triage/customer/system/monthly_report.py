"""The chat's page in the executive pack.

    python3 system/monthly_report.py data
"""
import csv
import os
import sys
from collections import Counter, defaultdict


def rows(folder, name):
    with open(os.path.join(folder, name), newline="", encoding="utf-8") as f:
        return list(csv.DictReader(f))


def main(folder):
    came_in = {r["chat_id"] for r in rows(folder, "ed_presentations.csv")}
    months = defaultdict(Counter)
    for chat in rows(folder, "chats.csv"):
        m = months[chat["started"][:7]]
        m["chats"] += 1
        m[chat["result"]] += 1
        if chat["result"] == "self_care" and chat["chat_id"] in came_in:
            m["bounced"] += 1
    print("month    chats  to nurse  contained  self-care  safe self-care")
    for month in sorted(months):
        m = months[month]
        print("%s  %5d  %8d  %8.0f%%  %9d  %13.0f%%" % (
            month,
            m["chats"],
            m["nurse"],
            100.0 * (m["chats"] - m["nurse"]) / m["chats"],
            m["self_care"],
            100.0 - 100.0 * m["bounced"] / max(1, m["self_care"]),
        ))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "data")
