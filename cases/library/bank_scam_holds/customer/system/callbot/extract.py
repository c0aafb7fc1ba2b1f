"""Reads the warehouse extract back into the shape the platform sends."""
import csv

FLAGS = ["phone_busy", "savings_moved", "limit_raised", "name_mismatch"]
AFTERWARDS = ["action", "wait_minutes", "analyst_minutes", "outcome"]


def rows(path):
    with open(path, newline="", encoding="utf-8") as f:
        return list(csv.DictReader(f))


def as_call(row):
    call = {k: v for k, v in row.items() if k not in AFTERWARDS}
    for flag in FLAGS:
        call[flag] = row[flag] == "Y"
    call["markers"] = row["markers"].split()
    call["amount"] = float(row["amount"])
    call["age"] = int(row["age"])
    call["score"] = int(row["score"])
    return call


def minute_of(call):
    hh, mm = call["at"][11:16].split(":")
    return int(hh) * 60 + int(mm)
