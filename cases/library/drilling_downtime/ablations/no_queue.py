"""Trust the runbook that all will be read, and send every doubt for review as it comes."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit("coder", ", key=worth_of_review.get, reverse=True)", ")")
strategy.edit("coder", "elif hours:", "else:")
