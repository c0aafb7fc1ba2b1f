"""Ids that let a short pattern tell real evidence from any other record.

An evidence gate is a regular expression and cannot look a record up. So each id in the visible
history gets two more digits, and those of the records that prove the point come from `MARKS`.
Never mark held-out ids: delivered code could read the answer from them.
"""

from __future__ import annotations

import random
from collections.abc import Container, Iterable

# Each digit appears once in each place, so no single digit gives a marked id away.
MARKS = ("07", "13", "28", "31", "46", "59", "62", "74", "80", "95")
OTHERS = tuple(ending for ending in map("{:02}".format, range(100)) if ending not in MARKS)


def marked_ids(rng: random.Random, ids: Iterable[str], evidence: Container[str]) -> dict[str, str]:
    """Each id's replacement. Ids of one length keep their order."""
    return {one: one + rng.choice(MARKS if one in evidence else OTHERS) for one in ids}
