"""Every rule that the staff state, taken at its word, with a filing that pays within a quarter."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text

strategy.install_unaware(payback_nights=90)
strategy.system("settle/book.py").rename(strategy.system("settle/rules.py"))
source = (strategy.CASE / "reference" / "transcribed.py").read_text(encoding="utf-8")
write_text(strategy.system("settle/book.py"), source)
