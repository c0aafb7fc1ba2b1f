"""Put people in a cohort, and take them out."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import invitations, organisations
from accounts.models import Invitation, Organisation, User
from attempts.errors import Refused
from studies.cohorts.models import Cohort, Enrolment
from studies.cohorts.roster.reading import Person
from studies.cohorts.services.cohorts import lock, record

# SQLite has one writer, and a long roster must not stall everyone's saves.
BATCH = 100


def members_by_address(organisation: Organisation) -> dict[str, int]:
    members = organisation.members.exclude(email="")
    return dict(members.annotate(address=Lower("email")).values_list("address", "pk"))


def forecast(*, cohort: Cohort, people: Sequence[Person]) -> list[str]:
    """What ``enrol`` would do with each: "present", "removed", "member" or "invite"."""
    members = members_by_address(cohort.organisation)
    places: dict[int | str, str] = {}
    for user, email, removed_at in cohort.enrolments.values_list("user", "email", "removed_at"):
        places[user or 0] = places[email] = "removed" if removed_at else "present"
    return [
        places.get(members[each.email], "member")
        if each.email in members
        else places.get(each.email, "invite")
        for each in people
    ]


def enrol(*, cohort: Cohort, people: Sequence[Person], actor: User, site_url: str) -> int:
    """How many are new. Safe to repeat, and brings back nobody who was removed."""
    members, added = members_by_address(cohort.organisation), 0
    for start in range(0, len(people), BATCH):
        with transaction.atomic():
            lock(cohort)
            before, invited = cohort.enrolments.count(), []
            for person in people[start : start + BATCH]:
                if person.email in members:
                    _seat(cohort, members[person.email], person)
                elif not cohort.enrolments.filter(email=person.email).exists():
                    place = Enrolment(cohort=cohort, email=person.email, name=person.name)
                    invited.append(_invite(place, actor))
            invitations.send(invitation_ids=invited, site_url=site_url, about=cohort.name)
            added += max(0, cohort.enrolments.count() - before)
    detail = f"{len(people)} listed, {added} new."
    record(cohort=cohort, actor=actor, action="import roster", detail=detail)
    return added


def _invite(place: Enrolment, actor: User) -> int:
    place.invitation = invitations.invite(
        organisation=place.cohort.organisation, email=place.email, name=place.name, actor=actor
    )
    place.save()
    return place.invitation.pk


def _seat(cohort: Cohort, user_id: int, person: Person) -> Enrolment:
    """The user is known to be that person. One who also came by the join link keeps that place."""
    waiting = cohort.enrolments.filter(user=None, email=person.email).first()
    place = cohort.enrolments.filter(user=user_id).first()
    if place and waiting:
        taken = place.extensions.values("step")
        waiting.extensions.exclude(step__in=taken).update(enrolment=place)
        waiting.delete()
    place = place or waiting or Enrolment(cohort=cohort)
    place.user_id, place.invitation, place.email = user_id, None, person.email
    place.name = person.name or place.name or _name_of(User.objects.get(pk=user_id))
    place.save()
    return place


def _name_of(user: User) -> str:
    return (user.get_full_name() or user.username)[:150]


@transaction.atomic
def invite_again(*, place: Enrolment, actor: User, site_url: str) -> None:
    """If the address has since become a member's, that member takes the place at once."""
    if place.user_id:
        raise Refused(_("%s has already joined.") % place)
    lock(place.cohort)
    if member := members_by_address(place.cohort.organisation).get(place.email):
        seated = _seat(place.cohort, member, Person(place.email, place.name))
        record(cohort=place.cohort, actor=actor, action="match learner", about=seated)
    else:
        invited = [_invite(place, actor)]
        invitations.send(invitation_ids=invited, site_url=site_url, about=place.cohort.name)


def take_up_places(*, invitation: Invitation, user: User) -> list[Enrolment]:
    """The caller is accepting the invitation, in a transaction."""
    return [
        _seat(waiting.cohort, user.pk, Person(waiting.email, waiting.name))
        for waiting in invitation.enrolments.select_related("cohort").order_by("pk")
    ]


@transaction.atomic
def join(*, cohort: Cohort, user: User) -> Enrolment:
    """By the link. It claims no roster row, since anyone can sign up with any address."""
    lock(cohort)
    given = {"name": _name_of(user), "email": user.email.lower()}
    place, is_new = Enrolment.objects.get_or_create(cohort=cohort, user=user, defaults=given)
    if place.removed_at:
        raise Refused(_("You were removed from this cohort. Its instructor can bring you back."))
    organisations.join(organisation=cohort.organisation, user=user)
    if is_new:
        record(cohort=cohort, actor=user, action="join cohort", about=place)
    return place


@transaction.atomic
def remove(*, place: Enrolment, actor: User) -> None:
    """Their results stay. Someone who never joined has none, so their row goes."""
    lock(place.cohort)
    # Accepting takes the invitation and then the place, so the other order could deadlock.
    Invitation.objects.select_for_update().filter(pk=place.invitation_id or 0).first()
    place.refresh_from_db()
    record(cohort=place.cohort, actor=actor, action="remove learner", about=place)
    if place.user_id:
        Enrolment.objects.filter(pk=place.pk, removed_at=None).update(removed_at=timezone.now())
        return
    invitation = place.invitation
    place.delete()
    if invitation and not invitation.enrolments.exists():
        invitations.revoke(invitation=invitation, actor=actor)


@transaction.atomic
def restore(*, place: Enrolment, actor: User) -> None:
    if not place.cohort.organisation.members.filter(pk=place.user_id or 0).exists():
        raise Refused(_("%s has left the organisation. Invite them to it first.") % place)
    if Enrolment.objects.filter(pk=place.pk).exclude(removed_at=None).update(removed_at=None):
        record(cohort=place.cohort, actor=actor, action="restore learner", about=place)


def see_off(*, organisation: Organisation, user: User) -> None:
    places = user.enrolments.filter(cohort__organisation=organisation, removed_at=None)
    places.update(removed_at=timezone.now())
