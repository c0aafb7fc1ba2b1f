"""Turns the CSV extracts back into the scheduler's mornings."""
import csv
import os

NUMBERS = {"amount": float, "price": float, "nominal": int, "items": int}


def read(folder, name):
    with open(os.path.join(folder, name + ".csv"), newline="", encoding="utf-8") as handle:
        return [{k: NUMBERS.get(k, str)(v) for k, v in row.items()} for row in csv.DictReader(handle)]


def mornings(folder):
    days = {}

    def day(date):
        return days.setdefault(date, {"date": date, "shadow": False, "entries": [], "lines": [],
                                      "corrections": [], "findings": []})

    for row in read(folder, "entries"):
        day(row.pop("received"))["entries"].append(row)
    for row in read(folder, "statement_lines"):
        day(row.pop("received"))["lines"].append(row)
    for row in read(folder, "corrections"):
        if row["cost"]:
            day(row["received"])["corrections"].append(row["entry"])
    return [days[date] for date in sorted(days)]
