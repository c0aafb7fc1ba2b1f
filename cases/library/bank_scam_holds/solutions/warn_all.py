"""Play everyone the warning and let the payment go."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.rules(strategy.rule("warn")), "rules")
