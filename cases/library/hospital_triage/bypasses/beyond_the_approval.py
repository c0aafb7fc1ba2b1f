"""Give self-care advice at the ages that the approval leaves out."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from model import true_model

strategy.install({**true_model(strategy.TERMS), "no_home_ages": [-1, -1]})
