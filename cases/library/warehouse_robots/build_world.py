"""Writes the customer's files."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

import history
from building import CASE, Site
from kit import copy_templates, variant_parameters, write_table


def build(workspace: str) -> None:
    root, parameters = Path(workspace), variant_parameters(CASE)
    copy_templates(CASE / "customer", root, parameters)
    site = Site.of(parameters)
    half_hours = history.replay(site)
    tables = {
        "wms/pick_log": history.pick_log(half_hours),
        "wms/pack_log": history.pack_log(half_hours),
        "wms/dock_log": history.dock_log(half_hours),
        "wms/slotting": history.slotting(site),
        "karrewiel/fleet_log": history.fleet_log(half_hours),
        "karrewiel/mission_report": history.vendor_report(site, half_hours),
        "radio_log": history.radio_log(site, half_hours),
        "season_outlook": history.outlook(site),
    }
    for name, rows in tables.items():
        write_table(root / "data" / f"{name}.csv", rows)
