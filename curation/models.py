from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attempts.models import Attempt, Grade
from cases.models import CaseVersion


class Job(models.Model):
    """Slow work on one version, which a worker does under a lease."""

    class Kind(models.TextChoices):
        ADMIT = "admit", _("Admission")
        PUBLISH = "publish", _("Scan and publish")
        SEAL = "seal", _("Sealing")
        REGRADE = "regrade", _("Regrade")

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    version = models.ForeignKey(CaseVersion, on_delete=models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind)
    arguments = models.JSONField(default=dict)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    tries = models.PositiveIntegerField(default=0)
    lease = models.UUIDField(null=True)
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["version", "kind"],
                condition=Q(status__in=["queued", "running"]),
                name="one_job_of_a_kind_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.version}"

    def get_absolute_url(self) -> str:
        page = "version" if self.kind == self.Kind.ADMIT else self.kind
        return reverse(f"curation:{page}", args=[self.version_id])

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE


ACTIVE = (Job.Status.QUEUED, Job.Status.RUNNING)


class Proposal(models.Model):
    """What a regrade would give one attempt. Nobody else sees it until it is applied."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="proposals")
    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="+")
    replaces = models.ForeignKey(Grade, on_delete=models.CASCADE, related_name="+")
    result = models.JSONField(null=True)
    left_because = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["job", "attempt"], name="one_proposal_each")]

    def __str__(self) -> str:
        return f"{self.job} {self.attempt_id}"

    @property
    def change(self) -> float | None:
        """None unless there is a score on both sides."""
        if self.result is None or self.replaces.net is None:
            return None
        return round(float(self.result["uplift_net"]) - self.replaces.net, 4)
