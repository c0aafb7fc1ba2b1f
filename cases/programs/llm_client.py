"""Call the language model through the metered gateway.

    import llm_client
    text = llm_client.chat([{"role": "user", "content": "Hello"}])

Production replaces this file and config/llm.json with fresh copies, so edits here are lost.
"""

from __future__ import annotations

import http.client
import json
import os
import urllib.error
import urllib.request
from typing import Any

_CONFIG = os.path.join(os.path.dirname(os.path.abspath(__file__)), "config", "llm.json")


class LLMError(RuntimeError):
    """The call failed. The message has the HTTP status, if there was one."""


def chat(
    messages: list[dict[str, str]],
    max_tokens: int = 400,
    temperature: float = 0.0,
    json_mode: bool = False,
    timeout: float = 120,
) -> str:
    """The model's reply: at most 800 tokens, to at most 60,000 characters of messages."""
    request = {
        "messages": messages,
        "max_tokens": max_tokens,
        "temperature": temperature,
        "json_mode": json_mode,
    }
    return str(_call(json.dumps(request).encode(), timeout)["text"])


def budget() -> dict[str, Any]:
    """What has been used and what may be: calls, max_calls, usd, max_usd and model."""
    return _call(None, 120)


def _call(body: bytes | None, timeout: float) -> dict[str, Any]:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with open(_CONFIG, encoding="utf-8") as file:
            url = json.load(file)["url"]
        request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
        try:
            with direct.open(request, timeout=timeout) as response:
                return dict(json.load(response))
        except urllib.error.HTTPError as refusal:
            with refusal:
                raise LLMError(f"HTTP {refusal.code}: {json.load(refusal)['error']}") from None
    except (OSError, ValueError, KeyError, http.client.HTTPException) as error:
        raise LLMError(f"The gateway gave no answer: {error}") from None
