"""The line's entry point."""

from __future__ import annotations

import json
from pathlib import Path

from callbot.policy import Policy

CONFIG = Path(__file__).resolve().parents[1] / "config" / "policy.json"

decide = Policy(json.loads(CONFIG.read_text())).decide
