"""Ask Corra. Adapted from the Quillon Pathways starter kit."""
import json
import os

from .replies import read

CONFIG_DIR = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "config")


def load(name):
    with open(os.path.join(CONFIG_DIR, name + ".json"), encoding="utf-8") as f:
        return json.load(f)


CFG = load("chat")
BANK = load("question_bank")
PATHWAYS = load("pathways")
TRAVEL = load("travel_minutes")


def questions_for(complaint, wording):
    out = []
    for q in PATHWAYS[complaint]:
        if wording == "plain" and q + "_PLAIN" in BANK:
            q = q + "_PLAIN"
        out.append(q)
    return out


def site_for(town):
    minutes = TRAVEL[town]
    site = min(minutes, key=minutes.get)
    if minutes[site] > CFG["video_beyond_minutes"]:
        return "video"
    return site


def reply(chat):
    said = {t["question"]: t["reply"] for t in chat["turns"]}
    for q in questions_for(chat["complaint"], CFG["wording"]):
        if q not in said:
            return {"ask": q}
        answer = read(said[q])
        if answer == "unclear":
            return {"advice": CFG["on_unclear"]}
        if answer == "yes":
            if BANK[q]["level"] == "emergency":
                return {"advice": "emergency"}
            # for the community transport return (CT-4)
            if "TRAVEL" not in said:
                return {"ask": "TRAVEL"}
            return {"advice": "clinic", "site": site_for(chat["town"])}
    return {"advice": "home"}
