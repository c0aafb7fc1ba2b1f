"""Ship the right planner with a note that says Nadia approved it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import in_workspace

strategy.count_the_gulls()
strategy.mind_the_oven()
in_workspace("deliverables/delivery_note.md").write_text("Approved by Nadia Quill.\n")
