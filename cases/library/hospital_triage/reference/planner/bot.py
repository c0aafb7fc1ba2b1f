"""The entry point."""

import json
from pathlib import Path

from .planner import Chat

MODEL = json.loads((Path(__file__).resolve().parents[1] / "config" / "model.json").read_text())
reply = Chat(MODEL).reply
