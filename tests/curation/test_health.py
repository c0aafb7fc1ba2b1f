"""A version's health, its missed questions, and the jobs and permissions behind the pages."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from attempts.models import Attempt
from cases.models import CaseVersion
from curation import jobs, tasks, urls
from curation.models import Job
from tests.attempts.pages.support import ask, person, recorded, words
from tests.curation.support import act, address, deliver, signed_in, start


def test_health_shows_scores_times_and_facts_under_one_set_of_conditions(client, published):
    ada = person()
    for minutes, score, question in [(10, 95, "The rule?"), (30, 92, "Tea?"), (80, -40, "Tea?")]:
        ask(attempt := start(published, ada), "ada", question)
        deliver(attempt, score)
        started = F("ended_at") - timedelta(minutes=minutes)
        Attempt.objects.filter(pk=attempt.pk).update(started_at=started)
    recorded(ada, published, None)
    recorded(ada, published, 0.5, level="L0")

    health = client.get(address("health", published)).context["health"]
    assert {each.label: each.count for each in health.scores if each.count} == {"<0": 1, "90": 2}
    assert (health.median_points, health.tally.unscored) == (91, 1)
    assert health.times == [timedelta(minutes=minutes) for minutes in (20, 30, 55)]
    assert [(fact.label, fact.percent) for fact in health.facts] == [("The rule", 33)]
    at_l0 = client.get(address("health", published), {"under": "practice-L0-regex"})
    assert at_l0.context["health"].median_points == 50


def test_a_missed_question_is_taught_in_a_new_draft_that_adds_to_the_last(client, published):
    def reply(version, question):
        page = act(client, "try", version, variant="blue", person_id="ada", question=question)
        return page.context["tried"].entry.reply

    ask(start(published, person()), "ada", "How (exactly) is it worked out?")
    missed = client.get(address("health", published)).context["misread"].get()
    form = client.get(address("question", missed)).context["example"]
    act(client, "add_example", published, **form.initial, topic_id="rule")
    act(client, "add_example", published, person_id="ada", question="A brew?", topic_id="tea")

    taught = CaseVersion.objects.latest("pk")
    assert (taught.status, taught.case.current) == ("admitted", published)
    assert "the blue rule" in reply(taught, "How (exactly) is it worked out?")
    assert (reply(taught, "A brew?"), reply(published, "A brew?")) == ("At four.", "Pardon?")


def test_a_job_whose_worker_died_is_run_again_and_a_cancelled_one_stops(curator, draft):
    job = jobs.queue(version=draft(), kind="admit", actor=curator)
    Job.objects.update(status="running", due_at=timezone.now())
    jobs.offer_waiting()

    def work(job, progress):
        progress.step()
        jobs.cancel(job=job)
        progress.step()
        pytest.fail("it went on")

    jobs.run(job_id=job.pk, work={"admit": work})
    job.refresh_from_db()
    assert (job.status, job.done) == ("cancelled", 1)


def test_only_so_many_jobs_run_at_once(curator, draft):
    *others, last = [
        jobs.queue(version=draft({"a": n}), kind="admit", actor=curator) for n in "123"
    ]
    Job.objects.filter(pk__in=[job.pk for job in others]).update(status="running")
    tasks.run_job(last.pk)
    assert Job.objects.get(pk=last.pk).status == "queued"


def test_a_failed_job_is_on_the_overview_until_it_is_tried_again(client, draft):
    version = draft({"build_world.py": "1 / 0"})
    act(client, "publish", version, audience="everyone", reason="To see.")
    assert "build_world.py failed" in words(client.get(address("overview")))
    client.post(address("retry_job", Job.objects.get()))
    assert "Failures None." in words(client.get(address("overview")))


@pytest.mark.parametrize("is_staff", [False, True])
def test_no_route_is_open_without_the_role(published, is_staff):
    visitor = signed_in(person(is_staff=is_staff))
    samples = {"case_id": "till", "step": "retire", "attempt_id": f"{0:08}-0000-0000-0000-{0:012}"}
    for route in urls.urlpatterns:
        path = address(
            route.name, *(samples.get(name, published.pk) for name in route.pattern.converters)
        )
        for send in (visitor.get, visitor.post):
            assert send(path, follow=True).status_code == 403, path
    assert CaseVersion.objects.get().status == "published"
