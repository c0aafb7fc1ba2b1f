from django.utils.translation import gettext as _


class Refused(Exception):
    """The request was not carried out and nothing changed. The text is fit to show."""


class AttemptClosed(Refused):
    def __init__(self) -> None:
        super().__init__(_("This attempt has been handed over, so it can no longer be changed."))


class Conflict(Refused):
    """What was to be replaced is no longer what the caller last saw."""
