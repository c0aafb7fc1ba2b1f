"""The model gateway of one attempt or one run of case code: who may spend what, and its faults."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from django.conf import settings

from cases import runtime
from cases.format import Task
from inference.client import InferenceError, Message, Options, Rejected
from inference.ledger import CapReached, Caps, Ledger
from inference.metered import MeteredModel, PricedReply, Prices
from sandbox.contract import SandboxUnavailable

logger = logging.getLogger(__name__)
Mode = Literal["dev", "prod"]
NO_MODEL = "This needs a language model, and none is set up on this site."


class GatewayUnavailable(SandboxUnavailable):
    """A fault of the platform: whatever met it is done again, and never scored."""


class Gateway:
    def __init__(self, task: Task, folder: Path, mode: Mode) -> None:
        """``folder`` holds the ledgers, so no sandbox may be able to write to it."""
        self.task, self._mode = task, mode
        engagement = task.case.engagement
        caps = {
            "dev": Caps(engagement.dev_llm_calls, engagement.dev_llm_usd),
            "prod": Caps(engagement.prod_llm_calls, engagement.prod_llm_usd),
        }
        self.delivered = Ledger(folder / "delivered-ledger.json", caps[mode])
        self.case_code = Ledger(
            folder / "case-ledger.json", Caps(settings.CASE_MODEL_CALLS, settings.CASE_MODEL_USD)
        )
        self._fault = ""

    def complete(
        self, ledger: Ledger, messages: Sequence[Message], options: Options
    ) -> PricedReply:
        """Raises CapReached, Rejected or GatewayUnavailable."""
        if self._fault and self._mode == "prod":
            # This grading is already lost, so it need not spend or wait any more.
            raise GatewayUnavailable(self._fault)
        if not settings.MODEL_NAME:
            raise self.fail(NO_MODEL)
        prices = Prices(settings.MODEL_PRICE_IN, settings.MODEL_PRICE_OUT)
        try:
            return MeteredModel(runtime.model_client(), prices, ledger).complete(messages, options)
        except CapReached as error:
            if ledger is self.case_code:
                # A grader that could not ask has not graded.
                self.fail(f"The case's own code has used up its model allowance. {error}")
            raise
        except Rejected:
            raise
        except InferenceError as error:
            if error.quoted:
                logger.warning("%s", error)
            # The server's own words may quote held-out data, and learners read this.
            raise self.fail(error.brief) from None

    def fail(self, reason: str) -> GatewayUnavailable:
        self._fault = reason
        # On disk too, as the process that is watching may be another.
        self.case_code.note_fault(reason)
        return GatewayUnavailable(reason)

    @contextmanager
    def without_faults(self) -> Iterator[None]:
        """Raise GatewayUnavailable after a block that met a fault, whatever its code made of it."""
        self._fault, before = "", self.case_code.read().faults
        yield
        after = self.case_code.read()
        if self._fault or after.faults > before:
            raise GatewayUnavailable(self._fault or after.last_fault)
