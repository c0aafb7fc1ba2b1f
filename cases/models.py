from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation
from cases import runtime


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
    # Whose members see it. Empty for everyone.
    organisation = models.ForeignKey(
        Organisation, null=True, blank=True, on_delete=models.PROTECT, related_name="cases"
    )
    ranks_sealed_only = models.BooleanField(default=False)
    # Whether a new release's version of it is published without asking a curator.
    follows_bundle = models.BooleanField(default=False)
    # One a line, for the scan before publishing.
    real_names = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        permissions = [("curate", "Can curate cases")]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.id])


class CaseVersion(models.Model):
    """A case's files at one time, never changed, with what has been decided about them."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        ADMITTED = "admitted", _("Admitted")
        PUBLISHED = "published", _("Published")
        PAUSED = "paused", _("Paused")
        RETIRED = "retired", _("Retired")
        PURGED = "purged", _("Purged")

    class Standing(models.TextChoices):
        """From least to most."""

        UNCHECKED = "unchecked", _("Not admitted")
        FAILED = "failed", _("Failed admission")
        ANCHORS = "anchors", _("Admitted for practice")
        FULL = "full", _("Fully admitted")

    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="versions")
    digest = models.CharField(max_length=64)
    archive = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.UNCHECKED)
    bundled = models.BooleanField(default=False)
    # The names of its sealed variants, and how many draws it took to get them.
    sealed = models.JSONField(default=list)
    draws = models.PositiveIntegerField(default=0)
    # The rest are copied from its files, for listing.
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
    needs_model = models.BooleanField(default=False)
    levels = models.JSONField()
    # Secret: pages show a variant's position in this list.
    variants = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["case", "digest"], name="one_version_per_content")
        ]

    def __str__(self) -> str:
        return f"{self.case_id}@{self.digest[:12]}"

    @property
    def tasks(self) -> list[str]:
        """The names of its variants, in the order of the numbers that learners see."""
        return [*self.variants, *self.sealed]

    @property
    def ranked_tasks(self) -> list[str]:
        if not self.is_ranked:
            return []
        return list(self.sealed) if self.case.ranks_sealed_only else self.tasks

    @property
    def is_admitted(self) -> bool:
        return self.standing in (self.Standing.ANCHORS, self.Standing.FULL)

    @property
    def is_ranked(self) -> bool:
        return self.standing == self.Standing.FULL and not self.tutorial

    @property
    def is_purged(self) -> bool:
        return self.status == self.Status.PURGED

    @property
    def unavailable_reason(self) -> str:
        return runtime.unavailable_reason(needs_model=self.needs_model)


class SealedVariant(models.Model):
    version = models.ForeignKey(CaseVersion, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=40)
    # JSON as text, because placeholders are filled in its order, which a JSON column may change.
    parameters = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "name"], name="one_draw_per_name")
        ]

    def __str__(self) -> str:
        return f"{self.version} {self.name}"


class Admission(models.Model):
    """The latest full admission report on one task, as ``cases.reports.Report``."""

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
