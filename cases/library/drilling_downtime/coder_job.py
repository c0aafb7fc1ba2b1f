"""The customer's entry point: the coder as found, and the coder as delivered."""

from __future__ import annotations

import csv
import io
import math
import runpy
from collections.abc import Iterable, Mapping
from pathlib import Path

from kit import DeliveryFailed, read_json, run_python, scratch_folder
from settlement import Coding
from world import CASE, Traffic

TIME_LIMIT_SECONDS = 20
MAX_OUTPUT_BYTES = 16_000_000
MAX_CLAIM_HOURS = 31 * 24
PARTIES = ("CONTRACTOR", "OPERATOR", "SERVICE", "WEATHER", "REVIEW")


def rows_as_found(traffic: Traffic) -> list[dict[str, str]]:
    """From the case's own copy of the customer's coder, which is safe to run in this process."""
    system = CASE / "customer" / "system"
    code_lines = runpy.run_path(str(system / "npt" / "coder.py"))["code_lines"]
    return code_lines(traffic.tables, read_json(system / "config" / "coder.json"))


def coding_as_found(traffic: Traffic) -> Coding:
    return read_coding(rows_as_found(traffic), traffic)


def coding_as_delivered(workspace: Path, traffic: Traffic) -> Coding:
    """Raises DeliveryFailed unless the job runs and answers in the documented form."""
    with scratch_folder() as folder:
        traffic.export(folder)
        output = run_python(
            ["system/run_coder.py", folder],
            cwd=workspace,
            seconds=TIME_LIMIT_SECONDS,
            max_bytes=MAX_OUTPUT_BYTES,
        )
    try:
        return read_coding(csv.DictReader(io.StringIO(output, newline="")), traffic)
    except (csv.Error, KeyError, TypeError, ValueError):
        raise DeliveryFailed("printed something other than the documented table") from None


def read_coding(rows: Iterable[Mapping[str, str]], traffic: Traffic) -> Coding:
    """A line left out claims nothing, so dropping superseded lines is as good as zeroing them."""
    unanswered = {row["line_id"] for row in traffic.tables["downtime"]}
    expected = len(unanswered)
    coding = Coding({}, [])
    for row in rows:
        line_id, party, hours = row["line_id"], row["party"], float(row["claim_hours"] or 0)
        unanswered.remove(line_id)
        if party not in PARTIES or not (math.isfinite(hours) and 0 <= hours <= MAX_CLAIM_HOURS):
            raise ValueError
        if party == "REVIEW":
            coding.reviews.append(line_id)
        elif party == "CONTRACTOR" and hours:
            coding.claims[line_id] = hours
    if len(unanswered) == expected:
        raise DeliveryFailed("coded no lines")
    return coding
