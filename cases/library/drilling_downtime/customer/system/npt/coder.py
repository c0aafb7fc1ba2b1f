# NPT auto coder
# KW 2025-05. replaces the spreadsheet
import re

_cache = {}


def has(text, words):
    key = tuple(words)
    if key not in _cache:
        # word start only, "IR" was matching "repair" (NPT-14)
        _cache[key] = re.compile(r"(?<![a-z])(" + "|".join(re.escape(w) for w in words) + ")")
    return _cache[key].search(text) is not None


def party_for(line, cfg):
    txt = " ".join(line["remarks"].lower().split())
    code = line["ops_code"].upper()

    if code == "HSE" or has(txt, cfg["hse_words"]):
        return "OPERATOR"
    if has(txt, cfg["review_words"]):
        return "REVIEW"
    if has(txt, cfg["contractor_words"]):
        return "CONTRACTOR"
    if code == "WOW" or has(txt, cfg["weather_words"]):
        return "WEATHER"
    if code == "3RD PTY" or has(txt, cfg["service_words"]):
        return "SERVICE"
    if code == "RIG REP" and cfg.get("trust_rig_rep"):
        return "CONTRACTOR"
    # if code == "RIG SVC":
    #     return "CONTRACTOR"
    return "OPERATOR"


def to_hours(s):
    try:
        return float(s)
    except ValueError:
        if ":" in s:    # old RigBook sent 1:30
            h, m = s.split(":")
            return int(h) + int(m) / 60.0
        return 0.0


def code_lines(tables, cfg):
    out = []
    for line in tables["downtime"]:
        party = party_for(line, cfg)
        hrs = 0
        if party == "CONTRACTOR":
            hrs = max(0, to_hours(line["hours"]) - cfg["allowance_hours"])
        out.append({"line_id": line["line_id"], "party": party, "claim_hours": "%g" % hrs})
    return out
