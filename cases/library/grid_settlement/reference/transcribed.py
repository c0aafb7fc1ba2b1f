"""Each thing that the staff say, put straight into code on top of the reading rules."""

from __future__ import annotations

from settle.rules import Book as Rules
from settle.rules import Row, fit_to_day, is_weekend

FACTORS = {"busy": 1.3, "usual": 1.0, "shut": 0.0}


class Book(Rules):
    def guess(self, site: Row, day: int, today: int) -> dict[tuple[str, int], list[float]]:
        if today > day + 1:
            return {}
        state = self.config["lost_days"][site["trade"]][is_weekend(day)]
        if (site["collector"], day) in self.outages:
            state = "usual"
        usual = self.profile(site, day, "usual", self.config["quantile"])
        kwh = [round(value * FACTORS[state]) for value in usual]
        return {(site["point"], day): fit_to_day(kwh, day)}
