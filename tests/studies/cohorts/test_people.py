"""Getting into a cohort, and out of it."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounts import mail, organisations
from accounts.models import AuditEntry, Invitation, Membership
from studies.cohorts import personal
from studies.cohorts.models import Comment, Enrolment
from tests.attempts.pages.support import MARKUP, listed_case, person, words
from tests.studies.cohorts.support import School, days, signed_in


def enrol(school, pasted):
    return school.post("enrol", people=school.post("people", pasted=pasted).context["signed"])


def join_link(school):
    school.post("join_link")
    school.cohort.refresh_from_db()
    return reverse("cohorts:join", args=[school.cohort.join_token])


def test_a_roster_is_previewed_before_anything_is_saved(school):
    content = f"Name;Email\n{MARKUP};zoe@example.org\nBo;nope\n".encode("utf-16")
    preview = school.post("people", file=SimpleUploadedFile("people.csv", content))
    assert "Row 3: “nope” is not an email address" in words(preview)
    assert "<script>alert" not in preview.text
    assert not Enrolment.objects.exists() and not Invitation.objects.exists()
    for _ in range(2):
        school.post("enrol", people=preview.context["signed"])
    assert Enrolment.objects.get().invitation.email == "zoe@example.org"
    assert "could not be read" in words(school.post("enrol", people="cut short"))
    assert "Nobody was found" in words(school.post("people", pasted="hello"))


def test_only_a_member_or_an_invitation_claims_a_roster_row(school, settings):
    settings.EMAIL_BACKEND = mail.CONSOLE
    member, outsider = person("ada"), person("bo")
    organisations.join(organisation=school.organisation, user=member)
    listing = enrol(school, "Ada King <ADA@example.org>, Bo Diaz <bo@example.org>")
    assert dict(Enrolment.objects.values_list("name", "user")) == {
        "Ada King": member.pk,
        "Bo Diaz": None,
    }
    assert signed_in(outsider).get(school.url("mine")).status_code == 404
    link = Invitation.objects.get().get_absolute_url()
    assert link in listing.text and link in school.get("links").text
    holder = person("robert")
    assert signed_in(holder).post(link).url == school.url("mine")
    assert Enrolment.objects.get(name="Bo Diaz").user == holder


def test_someone_who_came_by_the_link_is_matched_to_their_row_by_the_instructor(school):
    enrol(school, "Bo Diaz <bo@example.org>")
    row, bo = Enrolment.objects.get(), person("bo")
    signed_in(bo).post(join_link(school))
    assert Enrolment.objects.count() == 2
    school.post("invite_again", row.pk)
    assert list(Enrolment.objects.values_list("name", "user")) == [("Bo Diaz", bo.pk)]


def test_a_join_link_admits_until_it_is_replaced_or_turned_off(school, client, settings):
    settings.SIGNUP = "invited"
    old = join_link(school)
    assert "Sign up to join" in words(client.get(old))
    fields = {"username": "cy", "email": "cy@example.org", "password1": "plum-kettle-orbit-42"}
    client.post(reverse("account_signup"), fields)
    assert "/cohorts/" not in client.get("/cases/").text
    assert client.post(old).url == school.url("mine")
    assert "/cohorts/" in client.get("/cases/").text
    assert Membership.objects.get(user__username="cy").role == "member"
    new, other = join_link(school), signed_in(person("di"))
    assert (other.post(old).status_code, other.get(new).status_code) == (404, 200)
    school.post("join_link", off="")
    assert other.post(new).status_code == 404


def test_a_removed_learner_keeps_their_results_and_cannot_let_themselves_back(school):
    place = school.learner()
    school.sat(place, school.step(listed_case()), 0.42)
    school.post("remove", place.pk)
    learner = signed_in(place.user)
    assert "were removed" in words(learner.post(join_link(school)))
    enrol(school, "ada@example.org")
    assert learner.get(school.url("mine")).status_code == 404
    assert "ada,ada@example.org,removed,42" in school.get("gradebook_csv").text
    assert AuditEntry.objects.get(action="remove learner").organisation == school.organisation
    school.post("restore", place.pk)
    assert learner.get(school.url("mine")).status_code == 200


def test_leaving_the_organisation_leaves_its_cohorts(school):
    place = school.learner()
    organisations.remove(membership=place.user.membership_set.get(), actor=place.user)
    assert "has left the organisation" in words(school.post("restore", place.pk))
    assert signed_in(place.user).get(school.url("mine")).status_code == 404


def test_removing_someone_who_never_joined_ends_their_invitation(school):
    enrol(school, "bo@example.org")
    school.post("remove", Enrolment.objects.get().pk)
    assert not Enrolment.objects.exists() and not Invitation.objects.exists()


def test_a_person_can_export_and_erase_what_cohorts_hold(school):
    place, other = school.learner(), school.learner("bo")
    sitting = school.sat(place, school.step(listed_case()), 0.5, debrief_from=days(1))
    for text, waits in (("Well asked", False), ("The rule is red", True)):
        sitting.comments.create(author=school.instructor, text=text, waits_for_debrief=waits)
    exported = json.dumps(personal.export(user=place.user))
    assert "Spring" in exported and "Well asked" in exported and "red" not in exported
    personal.erase(user=place.user)
    assert list(Enrolment.objects.all()) == [other] and not Comment.objects.exists()


def test_a_cohort_is_made_only_in_an_organisation_that_one_leads(school):
    given = {"name": "Autumn", "time_zone": "Asia/Kolkata"}
    school.client.post("/cohorts/new/", {**given, "organisation": School("rival").organisation.pk})
    school.client.post("/cohorts/new/", {**given, "organisation": school.organisation.pk})
    assert school.organisation.cohorts.get(name="Autumn").zone.key == "Asia/Kolkata"
    assert AuditEntry.objects.filter(action="add cohort").count() == 1
    assert signed_in(school.learner().user).get("/cohorts/new/").status_code == 404
