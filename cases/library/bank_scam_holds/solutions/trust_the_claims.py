"""Correct the claims in every way, but see no scam where none has been reported yet."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.from_the_records(rehearsed={}, study_leftovers=False), "tabled")
