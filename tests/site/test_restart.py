"""Nothing is lost when the server is killed."""

import json
import shutil

import pytest

from tests.installation import Installation, eventually
from tests.support import FERRY
from tests.visitor import Visitor

GRADES = """
import json
from attempts.models import Event, Grade
statuses = Event.objects.filter(kind="grading").order_by("number").values_list("data", flat=True)
print(json.dumps([[each["status"] for each in statuses], Grade.objects.count()]))
"""


@pytest.fixture
def site(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


def test_an_attempt_is_as_it_was_after_a_kill(site):
    site.publish(FERRY)
    desk = Visitor(site.serve()).start()
    with desk.chat() as chat, desk.terminal() as terminal:
        for _ in range(3):
            chat.do("ask", to="ravi", text="What is the limit?")
        chat.do("wait", text="6h")
        desk.bench("PUT", "file", path="system/plan.txt", text="seven tonnes\n", base=None)
        shell = terminal.run("kept=yes; sleep 600 & echo $$")
        terminal.socket.send(b"until [ -e go ]; do sleep 0.1; done; bin/ask ravi Radio?\n")
        terminal.read_until(b"Radio?")
        site.kill()
    # So that the question is asked while nobody is there to answer.
    (desk.workspace / "go").touch()
    said = [entry for news in chat.news for entry in news["entries"]]
    assert len(said) == 4

    site.serve()
    with desk.terminal(session=terminal.greeting["session"], offset=terminal.offset) as rejoined:
        assert b"kept=yes" not in rejoined.read_until(b"channel twelve")
        assert rejoined.run("echo $$ $kept") == f"{shell.split()[-1]} yes"
        assert "sleep 600" in rejoined.run("jobs")
        assert rejoined.run("cat system/plan.txt") == "seven tonnes"
    with desk.chat() as chat:
        *before, last = chat.news[0]["entries"]
        assert before == said
        assert last["at"] == "Mon 01 Mar 19:30"
        chat.do("ask", to="ravi", text="And the tide?")
        assert chat.news[-1]["entries"][0]["outcome"] == "refused"


def test_a_grading_that_was_cut_off_finishes_once(site, tmp_path):
    case = shutil.copytree(FERRY, tmp_path / "ferry_standby")
    with open(case / "grader.py", "a") as grader:
        grader.write("import time; time.sleep(4)\n")
    site.publish(case)
    desk = Visitor(site.serve()).start()
    desk.hand_over()
    eventually(lambda: any(site.data.glob("scratch/*/run/logs/ask.jsonl")))
    site.kill()
    assert json.loads(site.python(GRADES)) == [["queued", "running"], 1]

    site.serve()
    eventually(lambda: 'id="score"' in desk.visitor.get(f"{desk.path}/result/").text)
    statuses, grades = json.loads(site.python(GRADES))
    assert (statuses.count("done"), statuses[-1], grades) == (1, "done", 1)
    assert site.json("submit", desk.attempt)["kpi"] == 202
