"""Take the head of fraud's advice: hold what is flagged, and refer house purchases."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

flagged = strategy.rule("hold", at_least=2, otherwise="warn")
house = strategy.rule("analyst", if_busy="warn")
strategy.install(strategy.rules(flagged, 30, house_purchase=house), "rules")
