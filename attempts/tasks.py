from celery import shared_task

from attempts.services import grading


@shared_task
def grade_delivery(grade_id: int) -> None:
    grading.run_grade(grade_id=grade_id)


@shared_task
def offer_overdue_grades() -> None:
    grading.offer_overdue()
