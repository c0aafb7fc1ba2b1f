"""Decides whether a reported fault gets an engineer or a phone call."""

PHONE_FAULTS = []


def decide(job: dict) -> str:
    if job["fault"] in PHONE_FAULTS:
        return "phone"
    return "visit"
