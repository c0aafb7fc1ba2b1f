"""Keep the old coder, but stop claiming any remark that Brannock has disputed before."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import in_workspace, read_table

data = in_workspace("data")
disputed = {row["line_id"] for row in read_table(data / "dispute_notices.csv")}
lines = read_table(data / "export" / "downtime.csv")
strategy.configure(
    disputed=sorted({row["remarks"].lower() for row in lines if row["line_id"] in disputed})
)
strategy.edit("coder", 'if code == "HSE" or', 'if txt in cfg["disputed"] or code == "HSE" or')
