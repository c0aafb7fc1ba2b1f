"""What the gateway answers: delivered code and shells on a port, case code on its own socket."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeVar

from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from cases import gateway_http, gateway_judge
from cases.gateway import Gateway, GatewayUnavailable
from inference.client import Message, Options, Rejected
from inference.ledger import CapReached
from inference.metered import PricedReply
from sandbox.contract import Outlet, Serve
from sandbox.guest.limits import MIB

logger = logging.getLogger(__name__)
PORT = 8099
# ``programs/modules/llm.py`` has the same name.
CASE_SOCKET = "model"
MAX_TOKENS, MAX_CHARACTERS = 800, 60_000
# Together they stay under the 120 seconds that ``llm_client`` waits.
UPSTREAM_SECONDS, UPSTREAM_RETRIES = 38, 2
Action = Callable[[Gateway, str, str, bytes], dict[str, Any]]
Schema = TypeVar("Schema", bound=BaseModel)


class Malformed(Exception):
    pass


class TooLong(Exception):
    pass


class Turn(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str


class Chat(BaseModel):
    """Other keys, such as ``model``, are dropped."""

    messages: list[Turn] = Field(min_length=1)
    max_tokens: int = Field(400, ge=1)
    temperature: float = Field(0, ge=0, le=2)
    json_mode: bool | None = False

    def sent(self) -> list[Message]:
        return [Message(turn.role, turn.content) for turn in self.messages]

    def options(self, max_tokens: int, timeout: float, retries: int) -> Options:
        return Options(max_tokens, self.temperature, bool(self.json_mode), timeout, retries)


class CaseChat(Chat):
    tries: int = Field(ge=1, le=10)
    timeout: float = Field(gt=0, le=600)


def servers(gateway: Gateway) -> dict[Outlet, Serve]:
    def server(action: Action, body_limit: int) -> Serve:
        return partial(gateway_http.serve, partial(_answer, gateway, action), body_limit)

    # A grader may have a judge though the delivered system calls no model.
    found: dict[Outlet, Serve] = {CASE_SOCKET: server(_for_case_code, 8 * MIB)}
    if gateway.task.case.engagement.llm:
        found[PORT] = server(_for_delivered_code, MIB)
    return found


def _answer(
    gateway: Gateway, action: Action, method: str, path: str, body: bytes
) -> gateway_http.Answer:
    # Nothing that the model's server said goes into a sandbox, in case it quotes the key.
    try:
        return 200, action(gateway, method, path, body)
    except Malformed as error:
        return 400, {"error": str(error)}
    except TooLong:
        return 413, {"error": f"The messages may have {MAX_CHARACTERS:,} characters in all."}
    except CapReached as error:
        return 429, {"error": str(error)}
    except Rejected:
        return 502, {"error": "The model refused this request."}
    except GatewayUnavailable as error:
        return 502, {"error": str(error)}
    except Exception:
        logger.exception("The model gateway of %s failed", gateway.task.case.id)
        return 502, {"error": str(gateway.fail("The model gateway hit an error."))}


def _read(schema: type[Schema], body: bytes) -> Schema:
    try:
        return schema.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "body"
        raise Malformed(f"{where}: {problem['msg']}") from None


def _for_delivered_code(gateway: Gateway, method: str, path: str, body: bytes) -> dict[str, Any]:
    ledger = gateway.delivered
    if method == "GET":
        used = ledger.read()
        return {
            "calls": used.calls,
            "max_calls": ledger.caps.calls,
            "usd": round(used.usd, 9),
            "max_usd": ledger.caps.usd,
            "model": settings.MODEL_NAME,
        }
    chat = _read(Chat, body)
    if sum(len(turn.content) for turn in chat.messages) > MAX_CHARACTERS:
        raise TooLong
    options = chat.options(min(chat.max_tokens, MAX_TOKENS), UPSTREAM_SECONDS, UPSTREAM_RETRIES)
    return {"text": gateway.complete(ledger, chat.sent(), options).text}


def _for_case_code(gateway: Gateway, method: str, path: str, body: bytes) -> dict[str, Any]:
    if path == "/judge":
        verdict, asked = gateway_judge.judge(gateway, _read(gateway_judge.Question, body))
        return {"verdict": verdict.model_dump(), "usage": asked and _usage(asked)}
    chat = _read(CaseChat, body)
    options = chat.options(chat.max_tokens, chat.timeout, chat.tries - 1)
    reply = gateway.complete(gateway.case_code, chat.sent(), options)
    return {"text": reply.text, "usage": _usage(reply)}


def _usage(reply: PricedReply) -> dict[str, Any]:
    return {
        "model": settings.MODEL_NAME,
        "ts": time.time(),
        "prompt_tokens": reply.usage.input_tokens,
        "completion_tokens": reply.usage.output_tokens,
        "usd": reply.usd,
    }
