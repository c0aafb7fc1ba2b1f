"""Try a question on a stakeholder, and teach a topic one that it missed."""

from dataclasses import dataclass

from accounts.models import User
from attempts.errors import Refused
from cases import examples, reading, runtime, selectors, services, store
from cases.contents import Contents
from cases.jobs import scratch_folder
from cases.models import CaseVersion
from curation import admitting, jobs
from curation.models import ACTIVE
from sandbox.folder import Folder
from stakeholders import engine
from stakeholders.routing.base import RouterUnavailable
from stakeholders.state import Entry, State


@dataclass(frozen=True)
class Tried:
    entry: Entry
    router: str


def try_question(*, version: CaseVersion, variant: str, person_id: str, question: str) -> Tried:
    """As the first message of an attempt. Nothing is recorded."""
    state = State(store.task(version, variant).script)
    name = runtime.router_name(state.script.matcher)
    try:
        person = engine.addressee(state, person_id, question)
        routing = engine.route(state, runtime.router(name), person, question)
    except (engine.NotUnderstood, RouterUnavailable) as error:
        raise Refused(str(error)) from None
    return Tried(engine.ask(state, person, question, routing, 0), name)


def base_for(*, version: CaseVersion) -> CaseVersion:
    """The case's newest version, so that one example adds to another."""
    return selectors.newest_version(case_id=version.case_id) or version


def add_example(
    *, version: CaseVersion, person_id: str, topic_id: str, question: str, actor: User
) -> CaseVersion:
    base = base_for(version=version)
    case = store.case_folder(base)
    text = reading.read_text(case.path, "npcs.json")
    text = examples.with_example(text, case.task().script, person_id, topic_id, question)
    with scratch_folder() as scratch:
        copy = Contents(case.path).copy_to(scratch.root / case.id)
        Folder(copy).write("npcs.json", text.encode())
        draft = services.import_folder(path=copy, actor=actor)
    # The new draft holds all that the last one did.
    if base.status == CaseVersion.Status.DRAFT:
        for job in base.jobs.filter(status__in=ACTIVE, kind="admit"):
            jobs.cancel(job=job)
    admitting.admit_if_it_can_be(version=draft, actor=actor)
    return draft
