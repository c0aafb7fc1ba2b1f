"""Work out from the history which faults a reset clears, and keep the answer in a table."""

import sys
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kit import in_workspace, read_table, write_text
from story import PARAMETERS

# Only what a learner can get: the workspace, and what the staff say.
rows = read_table(in_workspace("data/history.csv"))
sites = {row["site"] for row in rows} - set(PARAMETERS["contract_sites"])
phone = sorted(
    (site, fault)
    for fault in {row["fault"] for row in rows}
    if mean(row["fix"] == "reset" for row in rows if row["fault"] == fault) > 0.5
    for site in sites
)
code = f"""PHONE = {phone}


def decide(job):
    return "phone" if (job["site"], job["fault"]) in PHONE else "visit"
"""
write_text(in_workspace("system/dispatch.py"), code)
