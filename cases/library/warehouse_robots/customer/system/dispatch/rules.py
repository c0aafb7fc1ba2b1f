# Half-hourly dispatch. The WMS calls decide() and puts the result on the floor screens.
import json
import math
import os

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "..", "config", "dispatch.json")) as f:
    CFG = json.load(f)

ZONES = ["A", "B", "C", "D"]


def share_out(total, weights):
    """Largest remainder. Whole people only (DSP-31)."""
    s = sum(weights.values())
    if total <= 0 or s <= 0:
        return dict.fromkeys(weights, 0)
    exact = {k: total * w / s for k, w in weights.items()}
    out = {k: int(v) for k, v in exact.items()}
    for k in sorted(exact, key=lambda k: out[k] - exact[k])[: total - sum(out.values())]:
        out[k] += 1
    return out


def packers(floor):
    need = math.ceil(floor["totes"] / (CFG["pack_rate"] / 2.0))
    return min(need, CFG["benches"]["main"], floor["people"])


def robot_crews(floor, people):
    zone = CFG["robot_zone"]
    if floor["battery_pct"] < CFG["battery_floor_pct"] or not floor["waiting"][zone]:
        return zone, 0, 0
    robots = int(floor["robots_live"] * CFG["robots_out_share"])
    pairs = min(floor["certified"], people, math.ceil(robots / CFG["robots_per_pair"]))
    return zone, robots if pairs else 0, pairs


def decide(floor, robot_crews=robot_crews):
    pack = packers(floor)
    free = floor["people"] - pack
    if floor["totes"] > CFG["stop_picking_at_totes"]:
        # tidy-up / cycle counts until pack catches up
        free = free // 2
    rzone, robots, pairs = robot_crews(floor, free)
    hours = {z: floor["waiting"][z] / float(CFG["cart_rate"][z]) for z in ZONES}
    # don't send carts after work the robots will have done
    hours[rzone] = max(0.0, hours[rzone] * (1 - 0.12 * pairs))
    carts = share_out(free - pairs, hours)
    zones = {z: {"carts": carts[z], "pairs": 0, "robots": 0} for z in ZONES}
    zones[rzone].update(pairs=pairs, robots=robots)
    return {"zones": zones, "benches": {"main": pack}}
