"""Queue whatever is unmatched and over £250,000."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_first_story(look=250_000)
strategy.edit("name: self.worth(doubt)", "name: doubt.amount")
