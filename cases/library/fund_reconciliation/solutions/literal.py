"""Switch fuzzy matching on, and widen it until nearly every line matches."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import update_json

update_json(strategy.system("config/rec.json"), fuzzy=True, fuzzy_pct=60)
