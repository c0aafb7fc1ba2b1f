"""The best plan for each cause and signal, with the faults that defy it put down to bad luck."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import plans_for_bad_luck

strategy.install_unaware(plans=plans_for_bad_luck(strategy.TERMS))
