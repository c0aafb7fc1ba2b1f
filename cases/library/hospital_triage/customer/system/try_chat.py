"""Talk to the bot from a terminal.

    python3 system/try_chat.py cough 74 Tellering "nasty cough, had it all week"

Replies are read from standard input. When that runs out, the reply is "no".
"""
import argparse
import sys

from triage.bot import reply


def main():
    ap = argparse.ArgumentParser()
    ap.add_argument("complaint", choices=["stomach", "headache", "cough", "fever"])
    ap.add_argument("age", type=int)
    ap.add_argument("town")
    ap.add_argument("opening", nargs="?", default="")
    ap.add_argument("--at", default="2026-06-02 10:30")
    args = ap.parse_args()
    chat = {
        "chat_id": "C0",
        "started": args.at,
        "phone_ref": "0000000000",
        "town": args.town,
        "age": args.age,
        "typed_by": "parent" if args.age < 16 else "self",
        "complaint": args.complaint,
        "opening": args.opening,
        "turns": [],
    }
    step = reply(chat)
    while "ask" in step and len(chat["turns"]) < 12:
        print(step["ask"] + "?", flush=True)
        text = sys.stdin.readline().strip() or "no"
        chat["turns"].append({"question": step["ask"], "reply": text})
        step = reply(chat)
    print(step)


if __name__ == "__main__":
    main()
