"""Turn all that the staff and the protocol say into a checklist."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import designs
import strategy

strategy.install(designs.transcription(strategy.TERMS), "checklist")
