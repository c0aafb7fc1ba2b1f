"""The entry point: the policy, wired to the pager and the deploy tool."""

from __future__ import annotations

from oncall import clients, settings
from oncall.policy import Policy

handle = Policy(settings.load("responder.json"), clients).handle
