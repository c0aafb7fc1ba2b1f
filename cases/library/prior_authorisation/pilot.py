"""A trial week, as the intake supervisor saw it. The audit is months behind, so he sees no waste."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from desk import File
from kit import stream, variant_parameters
from platform_run import play_delivered
from terms import CASE, NURSE_CALLS, Terms
from traffic import Dealer

WEEK = range(175, 180)
SUPERVISOR = "Roscoe Tillery"


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    dealer = Dealer(terms, stream(terms.seed, "trial", day), 737_000 + 500 * day)
    files, failures = play_delivered(Path(workspace), terms, dealer.days(WEEK))
    if failures:
        pulled = f"{SUPERVISOR}: We pulled it. The daily run {failures[0]}.\n{failures[0].detail}"
        return {"feedback": pulled.strip()}
    notes = [
        f"{SUPERVISOR}: We gave it a week of September's requests that aren't in your extracts, and followed them to the end.",
        *alarms(files),
        *waits(files),
        *second_looks(files),
    ]
    return {"feedback": "\n".join(notes), "topics": ["trial_day"]}


def named(file: File) -> str:
    record = file.record
    return f"{record['case_id']} ({record['procedure']}, {record['office']})"


def alarms(files: list[File]) -> Iterator[str]:
    for file in files:
        if file.closed_by == "deny":
            yield f"Anselm Duquette stopped the denial notice for {named(file)} in the mail room. He asked which physician had read the file, and says it can't go live like this."
            break
    for file in files:
        if file.closed_by == "lapse":
            yield f"{named(file)} ran past its due date with no decision. We get fined for that."
            break


def waits(files: list[File]) -> Iterator[str]:
    letters = [file for file in files if file.record["letter"]]
    ignored = [file for file in letters if not file.record["letter"]["answered"]]
    if len(ignored) > len(letters) / 3:
        file = max(ignored, key=lambda file: file.closed_day - file.request.day)
        letter = file.record["letter"]
        yield f"Plenty of its letters got nothing back. On {named(file)} it wrote on {letter['sent']} for {' and '.join(letter['items'])}, and never heard. That's offices for you."
    elif letters:
        yield "Most of its letters were answered. I don't know what has got into the offices."
    needless = [file for file in files if file.approved and not file.request.failing]
    slow = max(needless, key=lambda file: file.closed_day - file.request.day, default=None)
    if slow and slow.closed_day - slow.request.day > 2:
        yield f"The member on {named(slow)} rang twice. She waited {slow.closed_day - slow.request.day} business days for a yes."
    called = [file for file in files if file.nurse_day is not None]
    if len(called) < NURSE_CALLS * len(WEEK) / 2:
        yield "Yolanda's phone was quiet, and she caught up on her continuing education."
    elif sum(bool(file.request.failing) for file in called) < len(called) / 2:
        yield "Yolanda made her calls, and says that more often than not the chart was fine."


def second_looks(files: list[File]) -> Iterator[str]:
    """One appeal, and one of the few approved charts that the auditor pulled early."""
    for file in files:
        if not file.approved and not file.request.failing:
            yield f"The office has already appealed {named(file)}, with a chart that meets every criterion."
            break
    for file in [file for file in files if file.approved][::6]:
        if file.request.failing:
            item = min(file.request.failing)
            held = any(paper["item"] == item for paper in file.record["papers"])
            why = "though the copy we had said it did" if held else "and we never had that paper"
            yield f"Bettina's auditor pulled a few approvals early. On {named(file)} the chart doesn't meet {item}, {why}. She wasn't pleased."
            break
