"""The reference policy's configuration: a variant's true quantities, in the form that it reads."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

import terms as truth
from kit import weekdays
from terms import PURPOSES, SCAMS, Terms
from traffic import DRILLED, SORTS


def true_model(terms: Terms) -> dict[str, Any]:
    scams = {name: terms.scam(name, truth.GO_LIVE) for name in PURPOSES}
    days = weekdays(truth.HISTORY_TO, truth.GO_LIVE + timedelta(14))
    return {
        "restricted": terms.restricted,
        "rota": terms.rota,
        "calls_by_hour": {str(hour): calls for hour, calls in truth.CALLS_BY_HOUR.items()},
        "fresh_minutes": truth.FRESH_MINUTES,
        "fade_minutes": terms.fade_minutes,
        "faded_share": truth.FADED_SHARE,
        "hang_up_minutes": truth.HANG_UP_MINUTES,
        "minute_cost": truth.MINUTE_COST,
        "warning_cost": truth.WARNING_COST,
        "tell_if_honest": truth.TELL_IF_HONEST,
        "tell_if_scam": truth.TELL_IF_SCAM,
        "price_scale": 1.0,
        "drilled": {
            "purposes": truth.DRILLED_PURPOSES,
            "endings": list(truth.ODD_ENDINGS[terms.odd_sums][::10]),
            "second_payment": terms.second_payment,
            "ages": {str(day): terms.listed_age(day) for day in days},
            "risk": truth.DRILLED_RISK,
            "unmoved": truth.UNMOVED,
            "share": sum(SORTS[sort] for sort in DRILLED) / sum(SORTS.values()),
            "size": truth.DRILLED_SIZE,
        },
        "purposes": {
            name: {
                "calls": purpose.calls,
                "friday_calls": purpose.friday_calls,
                "median": purpose.median,
                "minutes": purpose.minutes,
                "scam_share": terms.scam_share(name, truth.GO_LIVE),
                "tells": list(terms.tells[scams[name]]),
                "multiple": SCAMS[scams[name]].multiple,
                "hold_cost": terms.hold_cost(name),
                **{way: terms.cure(scams[name], way) for way in ("warn", "hold", "analyst")},
            }
            for name, purpose in PURPOSES.items()
        },
    }
