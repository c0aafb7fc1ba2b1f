"""Table for the Monday meeting. Gerben wants the robot figure in the last column."""
import collections
import datetime

from tools.logs import rows


def week(r):
    return datetime.date.fromisoformat(r["date"]).isocalendar()[1]


def main():
    picked, packed = collections.Counter(), collections.Counter()
    robot_orders, mission_hours = collections.Counter(), collections.Counter()
    for r in rows("wms/pick_log.csv"):
        picked[week(r)] += int(r["picked"])
    for r in rows("wms/pack_log.csv"):
        packed[week(r)] += int(r["packed"])
    for r in rows("karrewiel/mission_report.csv"):
        robot_orders[week(r)] += int(r["orders"])
        mission_hours[week(r)] += float(r["mission_hours"])
    print("week  picked  packed  by robot  per robot hour")
    for w in sorted(packed):
        rate = robot_orders[w] / mission_hours[w] if mission_hours[w] else 0
        print("%4d  %6d  %6d  %8d  %14.1f" % (w, picked[w], packed[w], robot_orders[w], rate))


if __name__ == "__main__":
    main()
