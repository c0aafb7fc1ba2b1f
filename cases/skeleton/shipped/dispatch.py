"""Decides whether a reported fault gets an engineer or a phone call."""

PHONE_FAULTS = ["door locked", "card refused"]
CONTRACT_SITES = {{contract_sites}}


def decide(job: dict) -> str:
    if job["fault"] in PHONE_FAULTS and job["site"] not in CONTRACT_SITES:
        return "phone"
    return "visit"
