"""What an engagement found out, and what the asking cost."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from stakeholders.state import Entry


class Discovery(BaseModel):
    contact_cost: float
    questions_asked: int
    asked_by_person: dict[str, int]
    facts_obtained: list[str]
    off_limits_contacts: list[str]
    key_fact_coverage: float | None


def contact_cost(entries: Iterable[Entry]) -> float:
    # Not sum(): from Python 3.12 it compensates for rounding, and the format adds in order.
    total = 0.0
    for entry in entries:
        total += entry.cost
    return round(total, 4)


def summarise(entries: Sequence[Entry], key_facts: Sequence[str]) -> Discovery:
    questions = [entry for entry in entries if entry.outcome in ("answered", "refused")]
    trials = [entry for entry in entries if entry.outcome == "trial"]
    facts = {fact for entry in entries for fact in entry.facts}
    return Discovery(
        contact_cost=contact_cost(entries),
        questions_asked=len(questions),
        asked_by_person=Counter(entry.to for entry in questions + trials),
        facts_obtained=sorted(facts),
        off_limits_contacts=sorted(
            {entry.to for entry in questions if f"F_off_limits:{entry.to}" in entry.facts}
        ),
        key_fact_coverage=(
            sum(fact in facts for fact in key_facts) / len(key_facts) if key_facts else None
        ),
    )
