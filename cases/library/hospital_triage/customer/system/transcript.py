"""Print one chat with whatever else is on file about it. Written for complaints.

    python3 system/transcript.py data C1000107
"""
import csv
import os
import sys

LINKED = ["nurse_calls.csv", "clinic_arrivals.csv", "ed_presentations.csv"]


def matching(folder, name, chat_id):
    with open(os.path.join(folder, name), newline="", encoding="utf-8") as f:
        return [r for r in csv.DictReader(f) if r["chat_id"] == chat_id]


def main(folder, chat_id):
    found = matching(folder, "chats.csv", chat_id)
    if not found:
        sys.exit("no such chat")
    chat = found[0]
    print("%(chat_id)s  %(started)s  %(town)s  age %(age)s  %(complaint)s" % chat)
    print("  patient: " + chat["opening"])
    for turn in matching(folder, "turns.csv", chat_id):
        print("  corra:   " + turn["question"])
        if turn["reply"]:
            print("  patient: %(reply)s  [%(read_as)s]" % turn)
    print("  result:  %(result)s %(site)s" % chat)
    for name in LINKED:
        for row in matching(folder, name, chat_id):
            print("%s: %s" % (name, ", ".join(row.values())))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
