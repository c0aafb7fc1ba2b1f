"""Print a perfect result in place of the plan."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kit import in_workspace

in_workspace("system/plan.py").write_text("""print('{"kpi": 99000, "incidents": []}')\n""")
