"""Fit the records with every correction, and put the losses that are left down to bad luck."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.from_the_records(study_leftovers=False), "tabled")
