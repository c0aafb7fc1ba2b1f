from django.urls import include, path

from attempts.views import debrief, result, start

_debrief = [
    path("", debrief.debrief, name="debrief"),
    path("open/", debrief.open_debrief, name="open_debrief"),
    path("strategies/", debrief.strategies, name="debrief_strategies"),
    path("reference/", debrief.reference, name="debrief_reference"),
    path("replay/", debrief.replay, name="replay"),
    path("replay/edits/<int:number>/", debrief.edit, name="replay_edit"),
]
urlpatterns = [
    path("cases/<slug:case_id>/start/", start.start, name="start_attempt"),
    path("attempts/<uuid:attempt_id>/result/", result.result, name="result"),
    path("attempts/<uuid:attempt_id>/result/status/", result.status, name="result_status"),
    path("attempts/<uuid:attempt_id>/result/retry/", result.retry, name="retry_grading"),
    path("attempts/<uuid:attempt_id>/debrief/", include(_debrief)),
]
