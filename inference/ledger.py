"""Hold calls and spend to their caps, in a file that any number of processes share."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

POLL_SECONDS = 0.05


class CapReached(Exception):
    """The message is fit to show."""


@dataclass(frozen=True)
class Caps:
    calls: int
    usd: float


class Hold(BaseModel):
    """The most that a call in flight can cost."""

    usd: float
    until: float


class Account(BaseModel):
    calls: int = 0
    usd: float = 0
    holds: dict[str, Hold] = {}
    faults: int = 0
    last_fault: str = ""


@dataclass
class Charge:
    usd: float = 0


class Ledger:
    def __init__(self, path: Path, caps: Caps) -> None:
        self._path, self.caps = path, caps

    def read(self) -> Account:
        try:
            account = Account.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return Account()
        # Their process died, and the model may well have answered.
        for name in [name for name, hold in account.holds.items() if hold.until < time.time()]:
            account.usd += account.holds.pop(name).usd
        return account

    @contextmanager
    def call(self, *, at_most_usd: float, seconds: float) -> Iterator[Charge]:
        """Use up one call, then add what the block puts on the charge. Raises CapReached.

        Near the spend cap a call waits for those in flight, so that calls made together get no
        more than they would have one by one.
        """
        name, charge = secrets.token_hex(8), Charge()
        while not self._admit(name, Hold(usd=at_most_usd, until=time.time() + seconds)):
            time.sleep(POLL_SECONDS)
        try:
            yield charge
        finally:
            with self._changing() as account:
                if account.holds.pop(name, None):
                    account.usd += charge.usd

    def note_fault(self, reason: str) -> None:
        with self._changing() as account:
            account.faults += 1
            account.last_fault = reason

    def _admit(self, name: str, hold: Hold) -> bool:
        # Looking first spares the disk a write for each refusal and each wait.
        if not self._has_room(self.read()):
            return False
        with self._changing() as account:
            if admitted := self._has_room(account):
                account.calls += 1
                account.holds[name] = hold
        return admitted

    def _has_room(self, account: Account) -> bool:
        if account.calls >= self.caps.calls:
            raise CapReached(f"The cap of {self.caps.calls} calls has been reached.")
        if account.usd >= self.caps.usd:
            raise CapReached(f"The spend cap of ${self.caps.usd:g} has been reached.")
        return account.usd + sum(hold.usd for hold in account.holds.values()) < self.caps.usd

    @contextmanager
    def _changing(self) -> Iterator[Account]:
        with open(self._path.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            account = self.read()
            yield account
            with open(self._path.with_suffix(".new"), "w", encoding="utf-8") as draft:
                draft.write(account.model_dump_json())
                draft.flush()
                os.fsync(draft.fileno())
            os.replace(draft.name, self._path)
