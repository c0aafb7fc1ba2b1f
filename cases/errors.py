class CaseError(Exception):
    """A case cannot be used. Each problem names its file, its key and what was expected."""

    def __init__(self, *problems: str) -> None:
        self.problems = list(dict.fromkeys(problems))
        super().__init__("; ".join(self.problems))


class CaseCodeFailed(Exception):
    """The case's own code crashed or hit a limit.

    The message is safe for a learner. ``detail`` may hold hidden data and is for operators.
    """

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail

    def for_operator(self) -> str:
        return " ".join([str(self), *self.detail.strip().splitlines()[-1:]])
