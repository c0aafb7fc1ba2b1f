"""The entry point."""

import json
from pathlib import Path

from .planner import Chat

CONFIG = Path(__file__).resolve().parents[1] / "config"
MODEL = json.loads((CONFIG / "model.json").read_text())
reply = Chat(MODEL).reply
