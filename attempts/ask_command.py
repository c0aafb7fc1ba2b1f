"""``bin/ask`` and ``bin/pilot`` as text. Costs, fact ids and topic ids are never printed."""

from attempts import selectors
from attempts.errors import Refused
from attempts.models import Attempt
from attempts.services import conversation
from sandbox.client import Request
from stakeholders import voice
from stakeholders.state import State

USAGE = """\
Reach the customer's people.

  bin/ask --who              who is here
  bin/ask ID your message    write to one of them
  bin/ask --inbox            read what they have sent you

Where the engagement has a calendar:

  bin/ask --now              the customer's date and time
  bin/ask --wait 6h          let time pass there (hours, or days as in 1.5d)"""
PILOT_USAGE = """\
Have the customer try system/, as it stands, and print what they say.
They can spare only a few trials.

  bin/pilot"""


def answer(attempt: Attempt, request: Request) -> tuple[int, str]:
    """The exit status, and the text for stdout (status 0) or stderr."""
    program, *words = request.argv
    try:
        return (_pilot if program == "pilot" else _ask)(attempt, request, words)
    except conversation.NoMoreTrials as refusal:
        return 0, str(refusal)
    except Refused as error:
        return 1, str(error)


def _pilot(attempt: Attempt, request: Request, words: list[str]) -> tuple[int, str]:
    if words[:1] in (["-h"], ["--help"]):
        return 0, PILOT_USAGE
    entry = conversation.run_trial(attempt=attempt, actor=request.actor, request_id=request.id)
    return int(entry.outcome == "trial_failed"), entry.reply


def _ask(attempt: Attempt, request: Request, words: list[str]) -> tuple[int, str]:
    call = {"actor": request.actor, "request_id": request.id}
    match words:
        case [] | ["-h" | "--help", *_]:
            lines = [USAGE]
        case ["--who", *_]:
            lines = _directory(selectors.state_of(attempt=attempt))
        case ["--now", *_]:
            stamp = selectors.state_of(attempt=attempt).stamp()
            lines = [stamp or "This engagement has no calendar."]
        case ["--wait", *duration]:
            entry = conversation.wait(attempt=attempt, duration=" ".join(duration), **call)
            lines = [f"It is now {entry.at}.", *_unread(selectors.state_of(attempt=attempt))]
        case ["--inbox", *_]:
            reading = conversation.read_inbox(attempt=attempt, **call)
            lines = _inbox(selectors.state_of(attempt=attempt), reading.topics if reading else ())
        case [option, *_] if option.startswith("--"):
            return 1, f"There is no option {option[:40]}.\n\n{USAGE}"
        case _:
            lines = _message(attempt, words[0], " ".join(words[1:]), call)
    return 0, "\n".join(lines)


def _message(attempt: Attempt, person_id: str, text: str, call: dict[str, str]) -> list[str]:
    entry = conversation.ask(attempt=attempt, person_id=person_id, message=text, **call)
    state = selectors.state_of(attempt=attempt)
    person = state.script.person(person_id)
    assert person
    stamped = entry.at and (entry.outcome == "gone" or not state.script.show_budget)
    lines = [f"{f'[{entry.at}] ' if stamped else ''}{person.name}: {entry.reply}"]
    if (left := state.questions_left(person)) is not None and entry.outcome != "gone":
        lines.append(f"(Questions left: {left})")
    return lines + _unread(state)


def _directory(state: State) -> list[str]:
    lines = [f"It is {stamp}."] if (stamp := state.stamp()) else []
    for person in state.script.people:
        gone = f" [{voice.line(person, 'gone_label')}]" if state.is_gone(person) else ""
        lines += [f"{person.id}: {person.name}, {person.role}{gone}", f"    {person.blurb}"]
    if state.script.show_budget and state.shared_left is not None:
        lines.append(f"(Questions left: {state.shared_left})")
    return lines + _unread(state)


def _inbox(state: State, new: tuple[str, ...]) -> list[str]:
    # A letter that this very reading set off has not been read, so it waits for the next.
    letters = [letter for letter in state.arrived if letter.id in state.read]
    texts = [
        f"{'(new) ' if letter.id in new else ''}{letter.sender}: {letter.text}"
        for letter in letters
    ]
    return ["\n\n".join(texts) or "Your inbox is empty.", *_unread(state)]


def _unread(state: State) -> list[str]:
    count = len(state.unread)
    return [f"(Unread in your inbox: {count}. Read with bin/ask --inbox)"] if count else []
