from django.urls import path

from curation.views import cases, upkeep, versions
from curation.views.access import View, for_curators

app_name = "curation"
_VERSION = "versions/<int:version_id>"
_ROUTES: list[tuple[str, View, str]] = [
    ("", cases.overview, "overview"),
    ("upload/", cases.upload, "upload"),
    ("cases/<slug:case_id>/", cases.case, "case"),
    ("cases/<slug:case_id>/rank/", cases.rank, "rank"),
    ("attempts/<uuid:attempt_id>/retry/", cases.retry_grading, "retry_grading"),
    ("jobs/<int:job_id>/retry/", cases.retry_job, "retry_job"),
    ("jobs/<int:job_id>/cancel/", cases.cancel_job, "cancel_job"),
    ("jobs/<int:job_id>/accept/", versions.accept_findings, "accept_findings"),
    ("jobs/<int:job_id>/apply/", upkeep.apply_regrade, "apply_regrade"),
    ("questions/<int:event_id>/", upkeep.question, "question"),
    (f"{_VERSION}/", versions.admission, "version"),
    (f"{_VERSION}/step/<slug:step>/", versions.take_step, "step"),
    (f"{_VERSION}/preview/", versions.preview, "preview"),
    (f"{_VERSION}/export/", versions.export, "export"),
    (f"{_VERSION}/publish/", versions.publish, "publish"),
    (f"{_VERSION}/seal/", versions.seal, "seal"),
    (f"{_VERSION}/purge/", versions.purge, "purge"),
    (f"{_VERSION}/health/", upkeep.case_health, "health"),
    (f"{_VERSION}/try/", upkeep.try_question, "try"),
    (f"{_VERSION}/example/", upkeep.add_example, "add_example"),
    (f"{_VERSION}/compare/", upkeep.compare, "compare"),
    (f"{_VERSION}/regrade/", upkeep.regrade, "regrade"),
]
urlpatterns = [path(route, for_curators(view), name=name) for route, view, name in _ROUTES]
