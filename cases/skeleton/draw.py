"""A variant's parameters. `python draw.py` rewrites variants.json with two of them."""

from __future__ import annotations

import random
import sys
from pathlib import Path
from typing import Any

CASE = Path(__file__).resolve().parent
sys.path.insert(0, str(CASE))

from kit import stream, write_json

SITES = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Willow"]


def draw(rng: random.Random) -> dict[str, Any]:
    """Change a fact that changes the right delivery, and the seed of the held-out traffic."""
    sites = sorted(rng.sample(SITES, 3))
    return {
        "seed": rng.randrange(10**9),
        "contract_sites": sites,
        "contract_sites_said": "{}, {} and {}".format(*sites),
        "penalty": rng.choice([150, 175, 200]),
    }


if __name__ == "__main__":
    base, *others = (draw(stream("public", number)) for number in range(20))
    # The one that shares the fewest facts with the base.
    second = min(others, key=lambda other: sum(other[key] == base[key] for key in base))
    write_json(CASE / "variants.json", {"base": base, "second": second})
