"""Greetings, thanks and the other polite words that say nothing about the topic."""

import re
from typing import Literal

Courtesy = Literal["greeting", "thanks"]

_NAME = r"(?-i:(?:\ (?:there|again|all|[A-Z][\w.'-]*)){0,3})"
_BREAK = r"\s*(?:[,.!:;，。！–—-]+\s*|$)"
_GREETING = re.compile(
    rf"""
      (?:hi|hiya|hello|hey|howdy|greetings|dear|good\ (?:morning|afternoon|evening|day))
      (?:{_NAME}{_BREAK}|\ \w+{_BREAK}|\s+)
    | (?:morning|afternoon|evening){_NAME}{_BREAK}
    | (?:i\ )?hope\ (?:you|your|all|the|this|things|everything)\b[^,.?!]*{_BREAK}
    | (?:how\ are\ (?:you|things)|how's\ it\ going)(?:\ doing)?(?:\ today)?{_NAME}(?:\?|{_BREAK})
    | (?:nice|good|pleased|great)\ to\ meet\ you{_NAME}{_BREAK}
    | sorry\ to\ (?:bother|bug|trouble|disturb)\ you(?:\ [\w-]+){{0,3}}{_BREAK}
    | (?:sorry|apologies)\ (?:if|for)\ [^,.?!]*{_BREAK}
    | (?:i\ |i'm\ )?look(?:ing)?\ forward\ to\ [^,.?!]*{_BREAK}
    | \w{{0,3}}?(?:你好|您好|早上好|上午好|下午好)[啊呀]?\W*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_THANKS = re.compile(
    rf"""
      (?:many\ |much\ )?(?:thanks|thank\ you|thx|cheers|appreciated|(?:i\ )?appreciate\ (?:it|that))
      \b(?:\ (?:so\ much|very\ much|a\ lot|a\ million|again))*
      (?:\ (?:for|in\ advance)\b[^,.!?:;–—]*{_BREAK}|{_NAME}{_BREAK}|\ \w+{_BREAK}|\s*)
    | (?:ok|okay|great|perfect|brilliant|excellent|understood|noted|got\ it|i\ see|will\ do
        |(?:that\ )?makes\ sense|no\ (?:rush|hurry|worries)|(?:good)?bye|see\ you(?:\ \w+)?
        |that(?:'s|\ is)\ (?:all|everything)(?:\ for\ (?:now|today)|\ (?:i|we)\ need(?:ed)?)?
        |(?:best|kind)\ (?:regards|wishes)|regards
        |(?:that(?:'s|\ is|\ was)\ )?(?:(?:very|really)\ )?(?:helpful|useful|clear)|that\ helps)
      (?:{_NAME}{_BREAK}|\ (?=thank|great|got\ it))
    | (?:谢谢|多谢|感谢|辛苦了|好的|明白了?|收到|再见)[你您了啦]?(?:\W+|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def strip_courtesy(sentence: str) -> tuple[str, Courtesy | None]:
    """What is left after the polite opening, and which kind that was."""
    kind: Courtesy | None = None
    while True:
        if found := _THANKS.match(sentence):
            kind = "thanks"
        elif found := _GREETING.match(sentence):
            kind = kind or "greeting"
        else:
            return sentence, kind
        sentence = sentence[found.end() :].lstrip()
