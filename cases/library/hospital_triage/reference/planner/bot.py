"""The entry point."""

import csv
import json
from pathlib import Path

from .planner import Chat

CONFIG = Path(__file__).resolve().parents[1] / "config"
MODEL = json.loads((CONFIG / "model.json").read_text())
NOTICES = list(csv.DictReader((CONFIG / "shire_notices.csv").read_text().splitlines()))
reply = Chat({**MODEL, "notices": NOTICES}).reply
