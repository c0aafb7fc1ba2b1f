"""Read the catalog."""

from django.db.models import F, QuerySet

from cases.admission import Report
from cases.models import Admission, CaseVersion


def catalog() -> QuerySet[CaseVersion]:
    """The current version of each listed case, the tutorial first."""
    return CaseVersion.objects.filter(case__current=F("pk")).order_by("-tutorial", "title")


def admission_report(*, version: CaseVersion, variant: str) -> Report | None:
    found = Admission.objects.filter(version=version, variant=variant).first()
    return Report.model_validate(found.report) if found else None
