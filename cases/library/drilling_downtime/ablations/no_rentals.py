"""Treat everything on the rig as Brannock's, rented or not."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(our_rental_codes=[])
