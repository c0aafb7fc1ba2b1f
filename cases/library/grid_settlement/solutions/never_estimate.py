"""Refuse all: send nothing for a silent meter."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("wanted.update(self.guess(site, day, today))", "pass")
