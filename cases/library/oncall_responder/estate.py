"""What every variant shares: the services, the teams, the calendar and the prices."""

from __future__ import annotations

from datetime import datetime, timedelta

# What a minute of trouble on each customer-facing service counts for.
FRONTS = {"gate-api": 1.5, "checkout": 1.2, "portal": 1.0, "kiosk": 0.7, "reports": 0.6}
BACKS = ("authd", "ledger", "jobq", "ratecard")
SERVICES = (*FRONTS, *BACKS)
SIGNALS = ("latency", "errors")
DIAGRAM = {
    "authd": ["gate-api", "portal"],
    "ledger": ["checkout", "reports"],
    "jobq": ["kiosk", "portal"],
    "ratecard": ["checkout", "kiosk"],
}
CATALOG = {
    "gate-api": "access",
    "checkout": "payments",
    "portal": "storefront",
    "kiosk": "storefront",
    "reports": "insights",
    "authd": "access",
    "ledger": "payments",
    "jobq": "platform",
    "ratecard": "insights",
}
LEAVING_TEAM = "foundations"
ROSTER = {
    "access": ("ineko", "pdufresne", "swhitlock"),
    "insights": ("hgrewal", "mtolentino", "kbaptiste"),
    "payments": ("fhaddadi", "jstrommen", "ovaldivia"),
    "platform": ("rprzybylski", "ctierney", "ayazzie"),
    "storefront": ("bcarraway", "ltruong", "dmcquade"),
    LEAVING_TEAM: ("wokimoto",),
}

# Minutes.
RESTART, ROLLBACK, MUTE = 2, 5, 15
OWNER_FIX, HAND_ON, UNATTENDED = 26, 15, 90
POSTING, RELEASE_BITE, EXTRACT_BITE = 170, 10, 8
DAY = 24 * 60

# Impact minutes.
WAKE_UP, INTERRUPTION, NEEDLESS_ROLLBACK, DOUBLE_BILLING = 30, 10, 10, 300

EPOCH = datetime(2026, 1, 1)


def minute(text: str) -> int:
    """A date or time as minutes since EPOCH, which is how the case keeps time."""
    return (datetime.fromisoformat(text) - EPOCH) // timedelta(minutes=1)


def stamp(at: int) -> str:
    return (EPOCH + timedelta(minutes=at)).isoformat(timespec="minutes")


def clock(at: int) -> str:
    return stamp(at)[11:]


def is_night(at: int) -> bool:
    return not 7 * 60 <= at % DAY < 22 * 60


RECORDS_FROM, RECORDS_TO = minute("2026-01-05"), minute("2026-10-26")
MOVE, GO_LIVE = minute("2026-07-13"), minute("2026-11-02")
# The deploy tool accepted restarts and silenced the monitors, but restarted nothing.
DEAD_AGENT = range(minute("2026-08-10"), minute("2026-09-22"))
