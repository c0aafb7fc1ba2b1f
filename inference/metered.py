"""A model whose calls are priced and charged to a ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from inference.client import ChatClient, InferenceError, Message, Options, Rejected, Usage
from inference.ledger import Ledger

BYTES_PER_TOKEN = 4
TOKENS_AROUND_A_MESSAGE = 16
# The longest that the SDK waits between tries, when the server asks it to.
BACKOFF_SECONDS = 60
CONTROL = [Message("user", "Reply with an empty JSON object.")]


@dataclass(frozen=True)
class Prices:
    """In US dollars for a million tokens."""

    input: float
    output: float

    def of(self, usage: Usage) -> float:
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1e6


@dataclass(frozen=True)
class PricedReply:
    text: str
    usage: Usage
    usd: float


@dataclass(frozen=True)
class MeteredModel:
    client: ChatClient
    prices: Prices
    ledger: Ledger

    def complete(self, messages: Sequence[Message], options: Options) -> PricedReply:
        """Raises CapReached, Rejected if this request is to blame, or another InferenceError."""
        size = sum(len(message.content.encode()) for message in messages)
        # No token is shorter than a byte.
        most = Usage(1, size + TOKENS_AROUND_A_MESSAGE * len(messages), options.max_tokens)
        seconds = (options.timeout + BACKOFF_SECONDS) * (options.retries + 1)
        with self.ledger.call(at_most_usd=self.prices.of(most), seconds=seconds) as charge:
            try:
                reply = self.client.complete(messages, options)
            except Rejected:
                self._check_that_it_works(options)
                raise
            # A server that reports no usage must not make the spend cap void.
            usage = Usage(
                1,
                reply.usage.input_tokens or size // BYTES_PER_TOKEN,
                reply.usage.output_tokens or len(reply.text) // BYTES_PER_TOKEN,
            )
            charge.usd = self.prices.of(usage)
        return PricedReply(reply.text, usage, charge.usd)

    def _check_that_it_works(self, options: Options) -> None:
        """A wrong model name or key gets the same statuses as a bad request. A harmless request
        tells them apart."""
        try:
            self.client.complete(CONTROL, replace(options, max_tokens=16, temperature=0))
        except Rejected as error:
            raise InferenceError(error.brief, error.quoted) from None
