"""The groups that ask for rooms, and how they answer a question."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, NamedTuple

from campus import COMING, PERIODS, SLOTS, Terms, day_of
from kit import Deck, stream, weighted_deck

INTERESTS = ("Anime", "Astronomy", "Baking", "Birding", "Bridge", "Chess", "Climate", "Coding", "Comics", "Crochet", "Enterprise", "Fairtrade", "First Aid", "Gardening", "Model UN", "Origami", "Photography", "Poetry", "Quiz", "Tabletop")  # fmt: skip
FORMS = ("Society", "Circle", "Beginners", "Postgrads")
GROUPS = [f"{interest} {form}" for interest in INTERESTS for form in FORMS]
SIZES = ((5, 8), (9, 13), (14, 18), (19, 24))
LIVE_WEEKS = range(3, 8)
OPENINGS = ("Hi, can we get a room?", "Room for our weekly meeting please", "need a room thanks", "Hello! Anywhere free?", "Could you find us somewhere?")  # fmt: skip
# The last wording of each list is kept out of the records.
ACCESS = {
    "none": ("No, we're fine.", "nope", "Nothing, thanks for asking.", "None that I know of.", "No, all good."),
    "step_free": ("One of us uses a wheelchair.", "Someone's on crutches, so no stairs please.", "We need step-free access.", "Yes, a wheelchair user is coming and can't do stairs."),
    "loop": ("We need a hearing loop.", "One member wears a hearing aid.", "A loop please, our speaker is deaf.", "Yes, a loop for someone's hearing aid."),
}  # fmt: skip
OTHER_TIMES = ("We could also do {}.", "{} would work too", "Happy with {} that day.", "If need be, {}.")  # fmt: skip
ONLY_THEN = ("Sorry, only that time.", "No, it has to be then.", "That's the only time we can do.")
PURPOSES = ("Just our usual meeting.", "Planning an event.", "A talk and a chat.", "The usual.")
EQUIPMENT = ("Only tables and chairs.", "A screen, if there is one.", "A whiteboard.", "Nothing.")
QUESTIONS = ("access", "other_times", "purpose", "equipment")


class Wish(NamedTuple):
    """One group's request for one week."""

    chat_id: str
    asked_on: date
    group: str
    day: date
    slots: list[str]
    people: int
    need: str
    opening: str
    replies: dict[str, str]

    @property
    def interest(self) -> str:
        return self.group.rsplit(" ", 1)[0]

    def chat(self, asked: Iterable[str]) -> dict[str, Any]:
        return {
            "chat_id": self.chat_id,
            "asked_on": self.asked_on.isoformat(),
            "group": self.group,
            "date": self.day.isoformat(),
            "slot": self.slots[0],
            "people": self.people,
            "opening": self.opening,
            "turns": [{"question": one, "reply": self.replies[one]} for one in asked],
        }


def wishes(terms: Terms, term: str, weeks: Iterable[int], label: str, first_id: int) -> list[Wish]:
    """Every group asks once a week, in the three days before that week begins."""
    rng, found = stream(terms.seed, "wishes", term, label), []
    shapes = Deck(rng, [(period, size) for period in PERIODS for size in SIZES])
    needs = weighted_deck(rng, {"none": 12, "step_free": 4, "loop": 4})
    spare = weighted_deck(rng, {0: 1, 1: 3, 2: 6})
    known = None if term == COMING else -1
    for week in weeks:
        for turn, group in enumerate(rng.sample(GROUPS, len(GROUPS))):
            ((weekday, slot), size), need = shapes.deal(), needs.deal()
            others = sorted(rng.sample([one for one in SLOTS if one != slot], spare.deal()))
            times = rng.choice((OTHER_TIMES if others else ONLY_THEN)[:known])
            replies = {
                "access": rng.choice(ACCESS[need][:known]),
                "other_times": times.format(" or ".join(others)),
                "purpose": rng.choice(PURPOSES[:known]),
                "equipment": rng.choice(EQUIPMENT[:known]),
            }
            found.append(
                Wish(
                    f"C{first_id + len(found)}",
                    day_of(term, week, "Mon") - timedelta(days=3 - 3 * turn // len(GROUPS)),
                    group,
                    day_of(term, week, weekday),
                    [slot, *others],
                    rng.randint(*size),
                    need,
                    rng.choice(OPENINGS),
                    replies,
                )
            )
    return found


def live_wishes(terms: Terms) -> list[Wish]:
    return wishes(terms, COMING, LIVE_WEEKS, "live", 70001)
