"""What people say where their script is silent. These lines are part of the scripted world,
so they follow the person's language and not the reader's."""

import re
from typing import Literal

from stakeholders.script import Person

Line = Literal[
    "out_of_patience",
    "off_limits_reply",
    "overflow",
    "gone_label",
    "gone_reply",
    "rephrase",
    "greeting",
    "welcome",
]

BUILT_IN: dict[Line, tuple[str, str]] = {
    "out_of_patience": (
        "I'm sorry, I can't give this any more time.",
        "抱歉，这件事我实在抽不出更多时间了。",
    ),
    "off_limits_reply": (
        "You shouldn't be contacting me about this.",
        "这件事不该来找我。",
    ),
    "overflow": (
        "That's a lot at once. Ask me the rest another time.",
        "一下子问得太多了，剩下的回头再问吧。",
    ),
    "gone_label": ("no longer available", "已联系不上"),
    "gone_reply": (
        "Automatic reply: I can no longer be reached here.",
        "自动回复：此联系方式已停用。",
    ),
    "rephrase": (
        "I'm not sure I follow. Could you put that another way?",
        "我没太明白，能换个说法吗？",
    ),
    "greeting": ("Hello. What would you like to know?", "你好，想了解什么？"),
    "welcome": ("You're welcome.", "不客气。"),
}
NO_MORE_TRIALS = "The customer cannot spare another trial day."
_CHINESE = re.compile("[\u4e00-\u9fff]")


def line(person: Person, which: Line) -> str:
    authored: str | None = getattr(person, which)
    english, chinese = BUILT_IN[which]
    return authored or (chinese if _CHINESE.search(person.name + person.fallback) else english)
