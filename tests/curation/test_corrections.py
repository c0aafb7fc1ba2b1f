"""Regrading, comparing and purging."""

import subprocess

from accounts.models import AuditEntry
from attempts.models import Attempt, Grade
from cases import services
from curation.models import Job
from leaderboard import standings
from tests.attempts.pages.support import ask, person, words, write
from tests.curation.support import act, address, deliver, signed_in, start
from tests.tiny_case import BUILDER, GRADER, SCRIPT, write_case, zipped

STRICTER = {"grader.py": GRADER + 'def judge(p): return p["score"] - 20 * (p["score"] == 90)\n'}


def nets():
    return list(Attempt.objects.order_by("started_at").values_list("grade__net", flat=True))


def test_a_regrade_is_seen_before_it_applies_and_keeps_the_old_grade(client, draft, published):
    ada = person()
    first = deliver(start(published, ada), 90)
    deliver(start(published, ada), 40)
    deliver(start(published, ada, "blue"), 90)
    variants = {"base": {"rule": "red"}, "blue": {"rule": "green"}}
    corrected = draft(STRICTER | {"variants.json": variants})

    page = words(act(client, "regrade", corrected))
    assert "Go down1 Stay the same1" in page and "No longer resolved" in page
    assert "The task's facts have changed: rule" in page
    assert nets() == [0.9, 0.4, 0.9]

    job = Job.objects.get()
    assert "2 attempts have a new grade" in words(act(client, "apply_regrade", job))
    assert "already applied" in words(act(client, "apply_regrade", job))
    assert nets() == [0.7, 0.4, 0.9]
    assert [grade.net for grade in first.delivery.grades.order_by("pk")] == [0.9, 0.7]
    assert Attempt.objects.get(pk=first.pk).version == published
    assert "The earlier score was 90" in words(signed_in(ada).get(f"/attempts/{first.pk}/result/"))
    assert standings.board().rows[0].total == 70 + 90


def test_a_failed_grading_is_shown_retried_and_scored_by_a_mended_grader(client, draft):
    broken = draft({"grader.py": GRADER + "judge = None"})
    attempt = deliver(start(broken, person()), 90)
    assert "object is not callable" in words(client.get(address("overview")))
    page = words(act(client, "retry_grading", attempt))
    assert "Failures None." in page and "Grading queue 1" in page

    Grade.objects.update(status="error")
    assert "Get a first score1" in words(act(client, "regrade", draft()))
    act(client, "apply_regrade", Job.objects.get())
    assert nets() == [0.9]


def test_two_versions_are_compared_file_by_file(client, draft, published):
    page = client.get(address("compare", draft(STRICTER | {"draw.py": None})))
    assert "draw.py deleted" in words(page) and "+def judge(p): return" in words(page)


def test_a_purge_leaves_no_copy_anywhere_and_keeps_the_scores(
    transactional_db, client, curator, settings, tmp_path
):
    name = "Jo-Bloggs-1977"
    script = {"npcs": [SCRIPT["npcs"][0] | {"fallback": f"Ask {name}."}]}
    changes = {"npcs.json": script, "build_world.py": f"{BUILDER}EXTRA = {name!r}"}
    changes["grader.py"] = GRADER.replace("The till agrees.", name)
    leaky = services.import_folder(path=(folder := write_case(tmp_path, changes)))
    services.publish_as_admitted(version=leaky)
    ada = person()
    scored, still_open = start(leaky, ada), start(leaky, ada)
    ask(scored, "ada", "Who knows?")
    write(scored, "notes.txt", name)
    deliver(scored, 90)
    services.publish_as_admitted(
        version=(clean := services.import_folder(path=write_case(tmp_path)))
    )
    other = deliver(start(clean, person("bob")), 90)
    archives = [leaky.archive, scored.delivery.archive]

    def holders():
        # In another process: closing the database's file here would drop SQLite's locks on it.
        search = ["grep", "-rlF", "--devices=skip", name, settings.DATA_FOLDER]
        found = subprocess.run(search, capture_output=True, text=True).stdout.splitlines()
        return found + [p for p in settings.DATA_FOLDER.glob("storage/**/*") if p.name in archives]

    assert len(holders()) > 5
    assert "Type till" in words(act(client, "purge", leaky, reason="A real name.", confirm="x"))
    act(client, "purge", leaky, reason="A real name.", confirm="till")
    assert holders() == []

    assert AuditEntry.objects.get(action="purge", actor=curator).detail == "A real name."
    assert [row.total for row in standings.board().rows] == [90, 89]
    learner = signed_in(ada)
    assert "Your score stands" in words(learner.get(f"/attempts/{scored.pk}/", follow=True))
    assert "no score" in words(learner.get(f"/attempts/{still_open.pk}/", follow=True))
    assert learner.get(f"/attempts/{scored.pk}/debrief/").status_code == 404
    assert learner.get("/profile/").status_code == 200
    assert client.get(address("health", leaky)).status_code == 200
    edit = other.events.get(kind="saved").data["blob"]
    assert any(settings.DATA_FOLDER.glob(f"storage/**/{edit}"))
    with open(zipped(folder), "rb") as archive:
        assert "were purged" in words(act(client, "upload", archive=archive))
