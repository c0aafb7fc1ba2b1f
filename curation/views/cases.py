"""The overview, uploads, and a case with its versions."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from attempts.models import Attempt
from attempts.services import grading
from attempts.views.access import SignedInRequest
from cases import archives, lifecycle
from cases.errors import CaseError
from cases.models import Case
from curation import admitting, jobs, selectors
from curation.forms import UploadForm
from curation.models import Job
from curation.views.access import explained, page

HISTORY_SHOWN = 50


@require_safe
def overview(request: SignedInRequest) -> HttpResponse:
    return page(request, "overview", overview=selectors.overview())


@require_POST
def retry_grading(request: SignedInRequest, attempt_id: str) -> HttpResponse:
    with explained(request):
        grading.retry(attempt=get_object_or_404(Attempt, pk=attempt_id))
    return redirect("curation:overview")


@require_POST
def retry_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id)
    with explained(request):
        jobs.retry(job=job, actor=request.user)
    return redirect(job)


@require_POST
def cancel_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id)
    jobs.cancel(job=job)
    return redirect(job)


@require_http_methods(["GET", "POST"])
def upload(request: SignedInRequest) -> HttpResponse:
    form, problems = UploadForm(initial={"case_id": request.GET.get("case", "")}), []
    if request.method == "POST" and (form := UploadForm(request.POST, request.FILES)).is_valid():
        given = form.cleaned_data
        try:
            version = admitting.upload(**given, name=given["archive"].name, actor=request.user)
        except CaseError as error:
            problems = error.problems
        else:
            return redirect("curation:version", version.pk)
    limits = archives.PACKED_BYTES >> 20, archives.UNPACKED_BYTES >> 20, archives.MAX_FILES
    return page(request, "upload", form=form, problems=problems, limits=limits)


@require_safe
def case(request: SignedInRequest, case_id: str) -> HttpResponse:
    found = get_object_or_404(Case, pk=case_id)
    history = selectors.history(case_id=case_id)[:HISTORY_SHOWN]
    versions = selectors.versions_of(case=found)
    return page(request, "case", case=found, versions=versions, history=history)


@require_POST
def rank(request: SignedInRequest, case_id: str) -> HttpResponse:
    found, wanted = get_object_or_404(Case, pk=case_id), "sealed_only" in request.POST
    with explained(request):
        lifecycle.rank_sealed_only(case=found, wanted=wanted, actor=request.user)
    return redirect("curation:case", case_id)
