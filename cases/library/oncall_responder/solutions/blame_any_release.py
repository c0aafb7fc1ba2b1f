"""Roll back whenever the cause was released in the last three hours."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_unaware(bad_release_lag=[0, 180])
