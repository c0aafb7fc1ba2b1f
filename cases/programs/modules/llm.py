"""The language model, for case code: ``import llm``. The platform makes the call."""

import http.client
import json
import os
import socket
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

DEFAULT_MODEL = os.environ.get("FDEGYM_MODEL", "")
_SOCKET = "/run/outlets/model"
Usage = dict[str, Any]


def chat(
    messages: list[dict[str, str]],
    model: str | None = None,
    max_tokens: int = 600,
    temperature: float = 0.0,
    json_mode: bool = False,
    log_path: str | None = None,
    tag: str = "",
    retries: int = 3,
    timeout: float = 90,
) -> tuple[str, Usage]:
    """Raises RuntimeError. ``model`` is ignored, as an installation has one."""
    request = {
        "messages": messages,
        "max_tokens": max_tokens,
        "temperature": temperature,
        "json_mode": json_mode,
        "tries": min(max(retries, 1), 10),
        "timeout": min(timeout or 600, 600),
    }
    answer = ask_platform("/chat", request, log_path, tag)
    if not answer["text"].strip():
        raise RuntimeError("The model's reply is empty.")
    return answer["text"], answer["usage"]


def chat_json(messages: list[dict[str, str]], **options: Any) -> tuple[Any, Usage]:
    """The reply parsed, or else what lies in its outermost braces, or else ``{}``."""
    text, usage = chat(messages, **{"json_mode": True, **options})
    for candidate in (text, text[text.find("{") : text.rfind("}") + 1]):
        with suppress(ValueError):
            return json.loads(candidate), usage
    return {}, usage


def spend(log_path: str | None) -> dict[str, float]:
    lines = Path(log_path).read_bytes().splitlines() if log_path and Path(log_path).exists() else []
    costs = [json.loads(line)["usd"] for line in lines if line.strip()]
    return {"calls": len(costs), "usd": sum(costs)}


def ask_platform(path: str, request: object, log_path: str | None, tag: str) -> dict[str, Any]:
    # Delivered text may hold half a surrogate pair, which UTF-8 cannot carry.
    body = json.dumps(request, ensure_ascii=False).encode(errors="replace")
    try:
        with closing(http.client.HTTPConnection("platform")) as connection:
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.connect(_SOCKET)
            connection.request("POST", path, body)
            response = connection.getresponse()
            answer: dict[str, Any] = json.load(response)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise RuntimeError(f"The gateway was unreachable: {error}") from None
    if response.status != 200:
        raise RuntimeError(f"HTTP {response.status}: {answer['error']}")
    if usage := answer["usage"]:
        usage["tag"] = tag
        if log_path:
            Path(log_path).parent.mkdir(parents=True, exist_ok=True)
            with open(log_path, "a", encoding="utf-8") as log:
                log.write(json.dumps(usage) + "\n")
    return answer
