"""Delivered code as a batch job: all of the input in, all of the output back."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from .process import Process


def run_python(
    args: Sequence[str | Path],
    *,
    cwd: Path,
    stdin: str = "",
    seconds: float = 20,
    max_bytes: int = 16_000_000,
) -> str:
    """Run `python ARGS` in isolation and return what it printed, or raise DeliveryFailed."""
    process = Process(args, cwd, max_bytes)
    try:
        process.send(stdin.encode(), last=True)
        return process.rest(time.monotonic() + seconds).decode("utf-8-sig", errors="replace")
    except TimeoutError:
        raise process.failure(f"did not finish within {seconds:g} seconds") from None
    finally:
        process.kill()
