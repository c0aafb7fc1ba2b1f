"""Show a past day's screens to the rules. Open loop: the answers change nothing."""
import sys

from dispatch.rules import decide
from tools.logs import by_half_hour

CERTIFIED = {"red": 5, "blue": 3}


def screens(day):
    picks = by_half_hour("wms/pick_log.csv", day)
    dock = by_half_hour("wms/dock_log.csv", day)
    fleet = by_half_hour("karrewiel/fleet_log.csv", day)
    for time, (pack,) in sorted(by_half_hour("wms/pack_log.csv", day).items()):
        yield {
            "date": day,
            "time": time,
            "crew": pack["crew"],
            "people": int(pack["people_on_floor"]),
            "certified": CERTIFIED[pack["crew"]],
            "robots_live": int(fleet[time][0]["live"]),
            "battery_pct": int(fleet[time][0]["soc"]),
            "waiting": {r["zone"][-1]: int(r["waiting"]) for r in picks[time]},
            "totes": int(pack["totes"]),
            "dock_pallets": int(dock[time][0]["pallets_on_dock"]) if time in dock else 0,
        }


def main(day):
    print("time   people totes | carts/pairs/robots in A B C D | benches")
    shown = 0
    for floor in screens(day):
        answer = decide(floor)
        crews = [answer["zones"].get(z, {}) for z in "ABCD"]
        text = "  ".join("%2d/%d/%-2d" % (c.get("carts", 0), c.get("pairs", 0), c.get("robots", 0)) for c in crews)
        print("%s  %4d  %5d | %s | %s" % (floor["time"], floor["people"], floor["totes"], text, answer["benches"]))
        shown += 1
    if not shown:
        sys.exit("no log for %s" % day)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python3 -m tools.replay_day YYYY-MM-DD")
    main(sys.argv[1])
