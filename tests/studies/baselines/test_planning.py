import hashlib
import json

import pytest

from accounts.models import AuditEntry
from attempts.errors import Refused
from cases import lifecycle as case_lifecycle
from cases.models import Case
from studies.baselines import planning, taking_part
from studies.baselines.models import Study
from tests.attempts.pages.support import text_of, words
from tests.studies.baselines.support import researcher_at, sealed_case

FORM = {"title": "B", "population": "Engineers", "contact": "a@example.org", "consent": "Agree."}
FORM |= {"cases": ["mill", "quay"], "tasks_per_case": 1, "level": "L3", "minutes": 90}
FORM |= {"tasks_each": 2, "planned_people": 12, "arms": ["unaided"]}
FORM |= {"least_minutes": 0, "least_years": 0}


def test_a_launched_protocol_is_frozen_with_its_versions_and_router(lab, tmp_path):
    study = lab.launch(tasks_per_case=2)
    newer = sealed_case(tmp_path, "mill", more="skills = ['new']\n")
    lab.client.post(f"/studies/{study.pk}/edit/", FORM)
    with pytest.raises(Refused, match="frozen"):
        planning.discard(study=study, actor=lab.researcher)
    study.refresh_from_db()
    frozen = json.loads(study.frozen)
    assert (study.protocol.minutes, frozen["minutes"], len(frozen["tasks"])) == (150, 150, 6)
    assert {task["router"] for task in frozen["tasks"]} == {"regex"}
    attempt = taking_part.start_next(participant=lab.ready("ada", met_elsewhere=["quay", "shed"]))
    assert attempt.version == lab.versions["mill"] != newer
    digest = hashlib.sha256(study.frozen.encode()).hexdigest()
    assert digest in AuditEntry.objects.get(action="launch study").detail


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tasks_per_case": 5}, "too few sealed tasks: mill, quay, shed"),
        ({"level": "L1"}, "mill has no brief at L1"),
        ({"arms": ["agent"]}, "needs a language model"),
        ({"cases": ["gone"]}, "gone is not published"),
    ],
)
def test_a_draft_that_could_not_be_run_is_not_launched_and_says_why(lab, changes, cause):
    study = lab.draft(**changes)
    assert cause in words(lab.client.get(study.get_absolute_url()))
    lab.client.post(f"/studies/{study.pk}/launch/")
    assert Study.objects.get().is_draft


def test_a_study_needs_a_tutorial(lab):
    case_lifecycle.retire(version=lab.tutorial, actor=lab.researcher)
    with pytest.raises(Refused, match="tutorial"):
        lab.launch()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tasks_each": 3}, "can be 2 at most"),
        ({"least_minutes": 90}, "exclude every attempt"),
        ({"cases": ["mill", "shed"]}, "shed is not one of the available"),
        ({"cases": ["mill", "tour"]}, "tour is not one of the available"),
        ({"title": "a\0b"}, "Null characters"),
    ],
)
def test_a_wrong_protocol_is_shown_again_with_its_cause(lab, changes, cause):
    Case.objects.filter(pk="shed").update(organisation=researcher_at("rival")[0])
    page = lab.client.post(f"/studies/new/{lab.organisation.pk}/", FORM | changes)
    assert cause in words(page)
    assert "Engineers" in page.text
    assert not Study.objects.exists()


def test_the_draft_says_what_it_could_detect(lab):
    few = lab.client.get(lab.draft().get_absolute_url())
    assert "points" not in text_of(few, "reach") and "Too few scenarios" in text_of(few, "reach")
    small = lab.client.get(lab.draft(cases=list("abcdefgh"), planned_people=4).get_absolute_url())
    assert text_of(small, "reach").count("Too few people") == 2
    reach = planning.reach(protocol=lab.draft(cases=list("abcdefgh")).protocol)
    differences = [each.difference for each in reach]
    assert [each.people for each in reach] == [10, 20, 40, 80]
    assert differences == sorted(differences, reverse=True)
    page = lab.client.get(lab.study.get_absolute_url())
    assert f"{int(differences[1] * 100)} points" in text_of(page, "reach")
