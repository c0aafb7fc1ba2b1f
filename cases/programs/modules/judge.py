"""A model as judge, for case code: ``import judge``."""

from llm import ask_platform  # type: ignore[import-not-found]


def judge(question: str, truth: str, reply: str, log_path: str | None = None) -> dict[str, str]:
    """``verdict`` (correct, wrong or deferred) and ``why``. Raises RuntimeError."""
    # Cut here too, so that no delivery can make the request too large to send.
    shown = "" if reply is None else str(reply)[:4000]
    request = {"question": str(question), "truth": str(truth), "reply": shown}
    return dict(ask_platform("/judge", request, log_path, "judge")["verdict"])
