"""Estimate every rate and limit from the logs, and search over teams of robots."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import estimates
import strategy
from kit import in_workspace, write_json

site = strategy.SITE
# These are in the floor plan, or are told by Wiebe, Fenna and Hamid. The plan needs only Joop's terms too.
told = {
    "beyond": site.beyond_aisle,
    "docks": site.powered_docks,
    "spare": site.spare_benches,
    "spare_from": site.spare_from,
    "spare_until": site.spare_until,
}
strategy.install("fitted")
fitted = estimates.fit(in_workspace("data"), site.beyond_aisle)
fitted["most"]["A"] = site.lanes_fed + 18
write_json(strategy.system("config/fitted.json"), {**fitted, **told})
