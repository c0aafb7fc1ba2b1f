from django.urls import path

from attempts.views import result, start

urlpatterns = [
    path("cases/<slug:case_id>/start/", start.start, name="start_attempt"),
    path("attempts/<uuid:attempt_id>/result/", result.result, name="result"),
    path("attempts/<uuid:attempt_id>/result/status/", result.status, name="result_status"),
    path("attempts/<uuid:attempt_id>/result/retry/", result.retry, name="retry_grading"),
]
