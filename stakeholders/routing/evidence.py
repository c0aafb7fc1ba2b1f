"""Telling pasted evidence from the words written round it."""

import re

_PASTED_LINE = re.compile(
    r"""
      ^\s*>                                         # a quotation
    | ^\s*[\w./\\ -]{1,200}\.\w{1,8}:\d+(?:[-–]\d+)?:?\s*$   # the path:line above one
    | ^\s*[\w./\\-]+\.\w{1,8}:\d+[:-]               # output of grep
    | ^\s*\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d # a log line
    | ^\s*\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d
    | ^\s*\[?(?-i:DEBUG|INFO|WARN|WARNING|ERROR|FATAL|Traceback)\b
    | ^[^\s,;]*(?:[,;][^\s,;]*){2,}$                # a delimited row
    | ^[^,;]{0,40}(?:[,;](?!\s)[^,;]{0,200}){3}
    | \S\t+\S.*\t | \|.*\|
    | ^\s*(?:[{}]|\[[{"\d]|"\w+"\s*:)               # JSON
    | ^\s*(?-i:def\ \w+\(|class\ \w+[(:]|import\ [\w.]+$|from\ [\w.]+\ import\ |SELECT\ |\$\ )
    | ^\s*(?-i:if|elif|else|for|while)\b.*[=<>(\[].*:$
    | ^\s*[\w.\[\]"']+\ ?[-+]?=\ ?\S+$
    | ^(?:\ {4}|\t)\s*(?![-*•]|\d+[.)])\S
    """,
    re.VERBOSE,
)
# Where a quotation came from. A file's name says little about what is being asked.
_SOURCE = re.compile(
    r"\bFrom [^\n]{1,300}?, (?:lines?|rows?) \d+(?: ?[-–,] ?\d+)*:[ \t]*$"
    r"|^From [^\n?]{1,300}:[ \t]*$(?=\n>)",
    re.IGNORECASE | re.MULTILINE,
)
# A question mark in one of these belongs to whoever wrote the file.
_VERBATIM = re.compile(r"^\s*>|^(?: {4}|\t)|(?:^|\s)(?:#|//|--) ")
_FENCED = re.compile(r"```(.*?)(?:```|\Z)", re.DOTALL)
# Words that end in a question mark, on the same line as the data they ask about.
_TRAILING_QUESTION = re.compile(r"(?<!\S)(?:[A-Za-z']{1,30},? ){1,30}[A-Za-z']{1,30}\?\s*$")


def separate(message: str) -> tuple[str, str]:
    """The message's own words, and whatever was pasted."""
    pasted = _FENCED.findall(message)
    prose = []
    for line in _SOURCE.sub("", _FENCED.sub("\n", message)).splitlines():
        if not _PASTED_LINE.search(line):
            prose.append(line)
        elif not _VERBATIM.search(line) and (asked := _TRAILING_QUESTION.search(line)):
            pasted.append(line[: asked.start()])
            prose.append(asked[0])
        else:
            pasted.append(line)
    return "\n".join(prose), "\n".join(pasted).strip()
