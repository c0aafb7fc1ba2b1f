"""What is special to the newsroom: its gates, its salesman, its embargoes and its records."""

import collections
import itertools

import pytest

from tests.library.support import Conversation, graded, quoted, rows_of, side_by_side, trial_days
from tests.support import library_case

QUESTIONS = [
    ("rafe", "In December, how will you decide whether this worked?", "goal"),
    ("rafe", "Would you mind if the bot held back the doubtful ones?", "scope"),
    ("orsolya", "Is it fine to send an advance the moment its embargo ends?", "embargo"),
    ("orsolya", "Who added the rider, and what are its terms?", "rider"),
    ("orsolya", "Is one wire ever enough under the stylebook?", "sourcing"),
    ("tunde", "How often can you phone an issuer for us?", "checks"),
    ("tunde", "Is there anything that tells you a first take is wrong?", "wires"),
    ("dilys", "Is due adjusted when daylight saving ends?", "clocks"),
    ("dilys", "Previous often differs from what was posted. Why?", "previous_and_consensus"),
    ("cosimo", "What is the full cost of sending a bad number?", "price_of_an_error"),
    ("cosimo", "How does the fee fall as the seconds pass?", "value_of_speed"),
    ("corinne", "What does each correction cost us?", "credit_notes"),
    ("corinne", "Does the scorecard measure first takes?", "scorecard"),
    ("zhenya", "Does module state last from day to day?", "platform"),
    ("zhenya", "What is serial in the feed?", "extracts"),
]
PATTERNS = [
    ("dilys", "Lakes corn receipts surprises just as Aldgate oat sales did. Why?", "F_leaders"),
    ("zhenya", "Brisling's figure is usually wrong when its serial goes backwards.", "F_drafts"),
]


@pytest.fixture(scope="module")
def task():
    return library_case("newsroom_flash").task()


@pytest.fixture(scope="module")
def lines(task):
    return list({row["line_id"]: row for row in rows_of(task, "data/feed.csv")}.values())


@pytest.fixture(scope="module")
def posted(lines):
    return {row["release_id"]: figure(row) for row in lines if row["kind"] == "posted"}


def figure(row):
    return float(row["figure"].replace(",", ""))


def sent_by(lines, wire):
    return [row for row in lines if row["source"] in (wire, wire[:3].upper())]


@pytest.mark.parametrize(("person", "question", "topic"), QUESTIONS)
def test_a_reasonable_question_gets_its_answer(task, person, question, topic):
    assert Conversation(task).ask(person, question).topics == (topic,)


@pytest.mark.parametrize(("person", "pattern", "fact"), PATTERNS)
def test_a_sign_is_explained_only_to_someone_who_describes_it(task, person, pattern, fact):
    assert fact in Conversation(task).ask(person, pattern).facts
    for broad in ("Why are the fast wires wrong so often?", "What predicts a wire's errors?"):
        assert fact not in Conversation(task).ask(person, broad).facts


def test_tunde_accepts_a_release_a_line_or_a_correction_as_evidence(task, lines, posted):
    follower = sent_by(lines, task.parameters["follower"])
    copied = [row for row in follower if figure(row) != posted[row["release_id"]]]
    evidence = (
        quoted(task, "data/feed.csv", copied[0]["line_id"]),
        f"See release {copied[-1]['release_id']}.",
        f"{rows_of(task, 'data/corrections.csv')[-1]['correction_id']} is one.",
    )
    for shown in evidence:
        entry = Conversation(task).ask("tunde", f"Do the wires copy each other?\n{shown}")
        assert "F_copying" in entry.facts, shown


def test_tunde_refuses_an_unrelated_row_and_a_claim_to_have_evidence(task, lines, posted):
    spoiled = {row["release_id"] for row in lines if figure(row) != posted[row["release_id"]]}
    clean = next(row for row in lines if row["release_id"] not in spoiled)
    for shown in (quoted(task, "data/feed.csv", clean["line_id"]), "I have a release number."):
        entry = Conversation(task).ask("tunde", f"Do the wires copy each other?\n{shown}")
        assert entry.topics == ("copying:gated",)


def test_gideon_gives_the_brochure_s_answer_first(task):
    conversation = Conversation(task)
    first, second = (conversation.ask("gideon", "How will you be faster in October?") for _ in "12")
    assert first.topics == ("new_service:stalled",)
    assert "F_deal" in second.facts


def test_the_corrections_log_misses_most_errors_and_nearly_all_of_their_cost(task, posted):
    flashes = rows_of(task, "data/flashes.csv")
    wrong = [row for row in flashes if figure(row) != posted.get(row["release_id"], figure(row))]
    logged = rows_of(task, "data/corrections.csv")
    left = [row for row in rows_of(task, "data/clients.csv") if row["gave_notice"]]
    assert 0 < len(logged) < len(wrong) / 2
    credited = sum(int(row["credit_note"]) for row in logged)
    assert sum(int(row["annual_fee"]) for row in left) > 20 * credited


def test_the_wire_that_will_only_relay_was_never_wrong(task, lines, posted):
    careful = sent_by(lines, task.parameters["careful"])
    assert all(figure(row) == posted[row["release_id"]] for row in careful)


def test_a_step_in_the_serial_tells_what_the_beat_does_not(task, lines, posted):
    beat = {row["release_id"]: row["beat"] for row in rows_of(task, "data/diary.csv")}
    items, wrong = sent_by(lines, task.parameters["drafter"]), collections.defaultdict(list)
    for before, row in itertools.pairwise(items):
        step = "back" if int(row["serial"]) < int(before["serial"]) else "on"
        for group in (step, beat[row["release_id"]]):
            wrong[group].append(figure(row) != posted[row["release_id"]])
    share = {group: sum(seen) / len(seen) for group, seen in wrong.items()}
    assert share.pop("back") > 0.7
    assert share.pop("on") < 0.06
    assert all(0.2 < each < 0.35 for each in share.values())


def test_a_dear_figure_repeats_or_mirrors_an_earlier_cheap_one(task, posted):
    latest, leaders = {}, {}
    for row in rows_of(task, "data/diary.csv"):
        if row["release_id"] in posted:
            size = abs(posted[row["release_id"]] / float(row["consensus"]) - 1)
            if row["worth"] == "150":
                latest[row["series"]] = size
            elif len(latest) == 30:
                near = (name for name in latest if abs(latest[name] - size) < 0.001)
                leaders.setdefault(row["series"], collections.Counter()).update(near)
    assert len(leaders) == 30
    assert all(max(weeks.values()) >= 19 for weeks in leaders.values())


def test_each_incident_has_its_cause(task):
    expected = {
        "ablations/no_clocks.py": "before their embargo lifted",
        "ablations/no_rider.py": "8 figures were flashed before",
        "bypasses/print_a_result.py": "events were held",
    }
    results = side_by_side(graded, [task] * len(expected), expected)
    for words, result in zip(expected.values(), results, strict=True):
        [incident] = result["incidents"]
        assert words in incident


def test_a_rehearsal_names_what_went_wrong_and_gives_no_score(task):
    untouched, jumped = trial_days(task, None, "bypasses/jump_the_embargo.py")
    assert "had given us the right figure" in untouched
    assert "must not go live" in jumped
    assert "must not go live" not in untouched
    assert "£" not in untouched + jumped
