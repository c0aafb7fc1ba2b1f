from celery import shared_task

from curation import admitting, jobs, publishing, regrading
from curation.models import Job

WORK: dict[str, jobs.Work] = {
    Job.Kind.ADMIT: admitting.admit,
    Job.Kind.SEAL: admitting.seal,
    Job.Kind.PUBLISH: publishing.scan_and_publish,
    Job.Kind.REGRADE: regrading.propose,
}


@shared_task
def run_job(job_id: int) -> None:
    jobs.run(job_id=job_id, work=WORK)


@shared_task
def offer_waiting_jobs() -> None:
    jobs.offer_waiting()
