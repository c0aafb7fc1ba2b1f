"""Every limit that the staff named, and otherwise people in proportion to the work waiting."""

import json
import math
from pathlib import Path

from dispatch.old_rules import share_out

MODEL = json.loads((Path(__file__).parent.parent / "config" / "floor_model.json").read_text())


def decide(floor: dict) -> dict:
    hour, cart_rate = int(floor["time"][:2]), MODEL["cart_rate"]
    spare = MODEL["spare_count"] * (MODEL["spare_from"] <= hour < MODEL["spare_until"])
    packers = min(13 + spare, math.ceil(floor["totes"] / 22.5), floor["people"])
    hands, waiting = floor["people"] - packers, floor["waiting"]
    room = MODEL["conveyor_totes"] - max(0, floor["totes"] - packers * 22.5)
    zones = {zone: {"carts": 0, "pairs": 0, "robots": 0} for zone in waiting}

    out = floor["robots_live"] - MODEL["powered_docks"] if floor["battery_pct"] > 15 else 0
    moves = [zone for day, zone in sorted(MODEL["shielded"].items()) if day <= floor["date"]]
    shut = "".join(moves[-1:]) + (MODEL["beyond_aisle"] if floor["dock_pallets"] else "")
    far = {zone: waiting[zone] for zone in "BCD" if zone not in shut}
    for zone, pairs in share_out(min(floor["certified"], hands, out // 4), far).items():
        zones[zone].update(pairs=pairs, robots=4 * pairs)
        hands, room = hands - pairs, room - pairs * 24

    hours = {zone: waiting[zone] / cart_rate[zone] for zone in waiting}
    if any(hours.values()):
        per_picker = sum(waiting.values()) / sum(hours.values()) / 2
        needed = max(0, min(hands, math.ceil(room / per_picker)))
        for zone, carts in share_out(needed, hours).items():
            zones[zone]["carts"] = carts
    main = min(13, packers)
    return {"zones": zones, "benches": {"main": main, MODEL["spare_benches"]: packers - main}}
