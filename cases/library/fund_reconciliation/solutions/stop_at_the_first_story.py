"""Use all that the papers, the staff and the raw columns say, with a sound policy."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_first_story()
