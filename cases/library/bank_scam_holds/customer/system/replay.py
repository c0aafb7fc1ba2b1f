#!/usr/bin/env python3
"""Replay logged calls through the bot.

    python3 system/replay.py data/calls.csv --days 10
"""
import argparse
import collections
import json
import os

from callbot import bot, extract
from callbot.queue_sim import Desk

HERE = os.path.dirname(os.path.abspath(__file__))


def main():
    ap = argparse.ArgumentParser()
    ap.add_argument("calls")
    ap.add_argument("--days", type=int, default=10, help="most recent N working days")
    args = ap.parse_args()
    with open(os.path.join(HERE, "config", "desk.json")) as f:
        cfg = json.load(f)

    by_day = collections.OrderedDict()
    for row in extract.rows(args.calls):
        by_day.setdefault(row["at"][:10], {})[row["call_id"]] = row

    desk = Desk(cfg["shifts"])
    print("day         release  warn  hold  analyst  timed_out  mean_wait")
    for day in list(by_day)[-args.days:]:
        desk.new_day()
        n = collections.Counter()
        waits = []
        for row in by_day[day].values():
            call = extract.as_call(row)
            now = extract.minute_of(call)
            action = bot.decide(call, desk.state(now))["action"]
            n[action] += 1
            if action == "analyst":
                wait = desk.refer(now, cfg["average_case_minutes"])
                if wait is None:
                    n["timed_out"] += 1
                else:
                    waits.append(wait)
        print("%s %8d %5d %5d %8d %10d %10.1f" % (
            day, n["release"], n["warn"], n["hold"], n["analyst"], n["timed_out"],
            sum(waits) / len(waits) if waits else 0))


if __name__ == "__main__":
    main()
