"""Locks on an attempt's folders, shared by every process and freed if one dies."""

from filelock import FileLock

from attempts.models import Attempt
from attempts.selectors import home_of


def workspace_lock(attempt: Attempt) -> FileLock:
    """Held to save or to hand over, so a confirmed save is always in the delivery."""
    return FileLock(home_of(attempt=attempt) / "workspace.lock")


def copy_lock(attempt: Attempt) -> FileLock:
    """Held while a trial run or a start check uses the working copy."""
    return FileLock(home_of(attempt=attempt) / "copy.lock")
