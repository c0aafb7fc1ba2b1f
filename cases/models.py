from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Difficulty(models.TextChoices):
    INTRO = "intro", _("Introduction")
    EASY = "easy", _("Easy")
    MEDIUM = "medium", _("Medium")
    HARD = "hard", _("Hard")


class Case(models.Model):
    """One customer scenario. It is in the catalog while it has a current version."""

    id = models.SlugField(primary_key=True, max_length=80)
    current = models.OneToOneField(
        "CaseVersion", null=True, blank=True, on_delete=models.PROTECT, related_name="+"
    )

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.id])


class CaseVersion(models.Model):
    """A case's files at one time, never changed. The other fields are copies for listing."""

    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="versions")
    digest = models.CharField(max_length=64)
    archive = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    title = models.CharField(max_length=200)
    summary = models.TextField(blank=True)
    sponsor = models.TextField(blank=True)
    sector = models.CharField(max_length=80, blank=True)
    difficulty = models.CharField(max_length=10, choices=Difficulty, blank=True)
    minutes = models.PositiveIntegerField(null=True, blank=True)
    skills = models.JSONField(default=list)
    licence = models.TextField(blank=True)
    provenance = models.TextField(blank=True)
    tutorial = models.BooleanField(default=False)
    matcher = models.CharField(max_length=10)
    levels = models.JSONField()
    # Secret: pages show a variant's position in this list.
    variants = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["case", "digest"], name="one_version_per_content")
        ]

    def __str__(self) -> str:
        return f"{self.case_id}@{self.digest[:12]}"


class Admission(models.Model):
    """The latest full admission report on one task, as ``cases.admission.Report``."""

    version = models.ForeignKey(CaseVersion, on_delete=models.CASCADE, related_name="admissions")
    variant = models.TextField()
    passed = models.BooleanField()
    report = models.JSONField()
    checked_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "variant"], name="one_admission_per_task")
        ]

    def __str__(self) -> str:
        return f"{self.version} {self.variant}"
