"""What nurses jot beside a call. It is about the call and not the illness."""

from __future__ import annotations

import random

WHO = ("spoke to pt", "spoke to family", "neighbour answered", "rang twice", "on speaker", "got them on 2nd try", "pt rang in first", "carer on the line", "via landline", "long call", "quick one", "handed over from Carol")  # fmt: skip
REMARKS = (
    "poor line",
    "dog going the whole time",
    "asked about flu shots",
    "wants a certificate for work",
    "GP booked out {n} days",
    "out of paracetamol",
    "no Medicare card handy",
    "cut out after {n} min",
    "didn't like the typing",
    "lives {n} km out",
    "script ran out {day}",
    "visiting till {day}",
    "asked who won the raffle",
    "pharmacy shut till {day}",
    "hard of hearing",
    "wants a letter sent to GP",
    "cross about the wait, {n} min",
    "shearers there since {day}",
    "read the leaflet out",
    "ute at the mechanic till {day}",
    "TV up loud",
    "asked about parking",
    "has a dentist appt {day}",
    "new to the district",
)
DAYS = ("Mon", "Tues", "Wed", "Thurs", "Fri", "Sat", "Sun")


def note(rng: random.Random) -> str:
    remark = rng.choice(REMARKS).format(n=rng.randint(3, 28), day=rng.choice(DAYS))
    return f"{rng.choice(WHO)}; {remark}"
