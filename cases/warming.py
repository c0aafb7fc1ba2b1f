"""Do ahead of time what would otherwise slow a learner's first minute."""

import logging

from cases import runtime, selectors, store, world
from cases.errors import CaseCodeFailed, CaseError
from stakeholders.routing.base import RouterUnavailable
from stakeholders.routing.offline import OfflineRouter

logger = logging.getLogger(__name__)


def warm_catalog() -> None:
    """Build each case's first world, and teach the router its people."""
    for version in selectors.catalog():
        try:
            task = store.case_folder(version).task()
            world.built_world(task)
            if isinstance(router := runtime.router_for(task.script), OfflineRouter):
                for person in task.script.people:
                    if person.topics:
                        router.prepare(person)
        except (CaseCodeFailed, CaseError, RouterUnavailable) as error:
            logger.warning("%s is not ready: %s", version.case_id, error)
