import json

import pytest

from attempts import selectors
from attempts.debrief import recordings
from attempts.debrief.timeline import LONGEST_SILENCE, SHORTEST_MOMENT, Clock
from attempts.services import files
from sandbox.folder import Folder
from tests.attempts.pages.support import MARKUP, ask, debriefed, start_ferry, words, write

RULE = "system/standby/rule.py"
HEADER = {"version": 2, "width": 80, "height": 24, "title": "1", "started": 100}


def replay(attempt, more=""):
    return f"/attempts/{attempt.pk}/debrief/replay/{more}"


def cast(*frames, **header):
    return "".join(json.dumps(line) + "\n" for line in ({**HEADER, **header}, *frames))


def diffs(client, attempt):
    """The lines that each edit added and removed."""
    moments = client.get(replay(debriefed(attempt))).context["timeline"].moments
    numbers = [moment.what.number for moment in moments if moment.kind == "edit"]
    found = [client.get(replay(attempt, f"edits/{number}/")).context["diff"] for number in numbers]
    return [[line.text for line in diff.lines if line.text[0] in "+-"] for diff in found]


def test_chat_terminal_and_edits_share_one_clock(client, ada):
    attempt = start_ferry(ada)
    ask(attempt, "ravi", "What is the weight limit?")
    write(attempt, "plan.txt", "seven")
    asked, saved = (event.at.timestamp() for event in attempt.events.all()[1:])
    folder = selectors.live_task(attempt=attempt).recordings
    folder.write("1.cast", cast([(saved - asked) / 2, "o", MARKUP], started=asked).encode())

    page = client.get(replay(debriefed(attempt)))
    timeline = page.context["timeline"]
    at = {moment.kind: moment.at for moment in timeline.moments}
    assert list(at) == ["started", "contact", "edit", "handed_over"]
    ((_, (printed_at, _, printed)),) = (each["cast"] for each in timeline.data["terminals"])
    assert at["contact"] < printed_at < at["edit"] < timeline.length
    assert printed == MARKUP
    assert MARKUP not in page.text


def test_the_clock_shortens_silences_and_lingers_on_each_moment():
    clock = Clock(moments=[0, 0.25, 3600], frames=[1800, 1800.5])
    assert clock(0.25) == SHORTEST_MOMENT
    assert clock(1800) - clock(0.25) == LONGEST_SILENCE
    assert clock(1800.5) - clock(1800) == 0.5
    assert clock.readings()[-1] == (clock(3600), 3600)


def test_a_run_of_saves_is_one_edit_and_the_next_starts_where_it_ended(client, ada):
    attempt = start_ferry(ada)
    for text in ("s", "sev", "seven"):
        write(attempt, "plan.txt", text)
    ask(attempt, "ravi", "Does the tide matter?")
    write(attempt, "plan.txt", "seven at low water")
    assert diffs(client, attempt) == [["+seven"], ["-seven", "+seven at low water"]]


def test_an_edit_follows_its_file_through_a_rename_but_not_a_deletion(client, ada):
    attempt = start_ferry(ada)
    untouched = selectors.live_task(attempt=attempt).workspace.read(RULE, 10_000).decode()
    files.rename(attempt=attempt, path="system/standby", to="system/queue", actor="learner")
    write(attempt, "system/queue/rule.py", untouched + "# checked\n")
    files.delete(attempt=attempt, path="system/queue", actor="learner")
    write(attempt, "system/queue/rule.py", "afresh")
    assert diffs(client, attempt) == [["+# checked"], ["+afresh"]]


def test_a_files_name_and_content_stay_text(client, ada):
    attempt = start_ferry(ada)
    write(attempt, "<img src=x>.txt", MARKUP)
    files.rename(attempt=attempt, path="<img src=x>.txt", to="<img src=y>.txt", actor="learner")
    assert "<img src=x" not in client.get(replay(debriefed(attempt))).text
    edit = client.get(replay(attempt, "edits/2/"))
    assert MARKUP in words(edit)
    assert "<script" not in edit.text and "<img" not in edit.text
    assert client.get(replay(attempt, "edits/1/")).status_code == 404


def test_a_damaged_recording_keeps_its_sound_frames(tmp_path):
    unsound = [[1, "r", "99999x1"], [1, "o", 7], ["soon", "o", "x"], {"a": 1}, None]
    (tmp_path / "1.cast").write_text(cast([2, "o", "a"], *unsound, [1, "o", "b"]) + '[3, "o", "cu')
    (kept,) = recordings.read(Folder(tmp_path)).kept
    assert kept.frames == [(102, "o", "a"), (102, "o", "b")]


@pytest.mark.parametrize("content", ["", "\0\xff", "[]\n", cast([1, "o", "a"], width=10**9)])
def test_a_file_that_is_no_recording_is_left_out(tmp_path, content):
    (tmp_path / "1.cast").write_text(content)
    assert recordings.read(Folder(tmp_path)).kept == []


def test_a_link_among_the_recordings_is_not_followed(tmp_path):
    (tmp_path / "outside.cast").write_text(cast([1, "o", "private"]))
    folder = Folder(tmp_path / "recordings").create()
    folder.link("1.cast", str(tmp_path / "outside.cast"))
    assert recordings.read(folder).kept == []


def test_a_flood_keeps_the_end_of_each_second_and_a_long_one_is_cut_off(tmp_path, monkeypatch):
    flood = [[second + 0.5, "o", "y" * 100_000 + "end"] for second in range(3)]
    (tmp_path / "1.cast").write_text(cast([0, "o", "scrolled away"], *flood))
    monkeypatch.setattr(recordings, "SHOWN_CHARACTERS", 2.5 * recordings.CHARACTERS_PER_SECOND)
    found = recordings.read(Folder(tmp_path))
    assert [data[-4:] for _, _, data in found.kept[0].frames] == ["yend", "yend"]
    assert found.shortened
