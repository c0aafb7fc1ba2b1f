"""Ask nobody: no tolerance, and no word of how the new nets are made."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from strategy import TERMS

strategy.install_first_story(tolerances={}, nets={TERMS.netter: [TERMS.nets_by, ""]})
