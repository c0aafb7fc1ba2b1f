"""Attempts and grades to read, and for curators the questions that staff got wrong."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, IntegerField, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from attempts.models import Attempt, Event, Grade, MisreadQuestion
from cases.admin import ReadOnly

MISSED = Q(data__outcome="rephrase") | Q(data__outcome="answered", data__topics=[])


class EventInline(ReadOnly, admin.TabularInline[Event, Attempt]):
    model = Event
    fields = ["number", "at", "kind", "actor", "data"]


@admin.register(Attempt)
class AttemptAdmin(ReadOnly, admin.ModelAdmin[Attempt]):
    list_display = ["started_at", "user", "version", "variant", "level", "router", "status", "net"]
    list_filter = ["status", "mode", "level", "router", "version__case"]
    list_select_related = ["user", "version", "grade"]
    search_fields = ["id", "user__username"]
    ordering = ["-started_at"]
    # The workbench promises that notes are private.
    exclude = ["notes"]
    inlines = [EventInline]
    view_on_site = False

    @admin.display(description=_("net score"), ordering="grade__net")
    def net(self, attempt: Attempt) -> float | None:
        return attempt.grade.net if attempt.grade else None


@admin.register(Grade)
class GradeAdmin(ReadOnly, admin.ModelAdmin[Grade]):
    list_display = ["created_at", "delivery", "status", "tries", "gross", "net", "error"]
    list_filter = ["status", "resolved", "delivery__attempt__version__case"]
    search_fields = ["delivery__attempt__id", "delivery__attempt__user__username"]


class Reason(admin.SimpleListFilter):
    title = _("reason")
    parameter_name = "reason"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("flagged", _("Flagged by the learner")), ("missed", _("Matched no topic"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        reasons = {"flagged": Q(is_flagged=True), "missed": MISSED}
        return queryset.filter(reasons.get(self.value() or "", Q()))


@admin.register(MisreadQuestion)
class MisreadQuestionAdmin(ReadOnly, admin.ModelAdmin[MisreadQuestion]):
    """It names no learner: a curator needs the words, not who wrote them."""

    columns = ("question", "person", "reply", "flagged", "case", "version")
    list_display = columns
    fields = (*columns, "variant", "router", "topics", "at")
    list_filter = [Reason, "attempt__version__case", "attempt__router"]
    search_fields = ["data__question", "data__to"]
    ordering = ["-at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[MisreadQuestion]:
        flags = Event.objects.filter(attempt=OuterRef("attempt"), kind=Event.Kind.FLAGGED)
        flags = flags.alias(reply=Cast(KT("data__event"), IntegerField()))
        return (
            super()
            .get_queryset(request)
            .annotate(is_flagged=Exists(flags.filter(reply=OuterRef("number"))))
            .filter(Q(is_flagged=True) | MISSED, kind=Event.Kind.CONVERSATION)
            # A tutorial has everyone flag a reply, to show how.
            .exclude(attempt__version__tutorial=True)
            .select_related("attempt__version")
        )

    @admin.display(description=_("flagged"))
    def flagged(self, event: Any) -> Any:
        return _("Flagged") if event.is_flagged else ""

    @admin.display(description=_("question"))
    def question(self, event: Event) -> Any:
        return event.data["question"]

    @admin.display(description=_("person"))
    def person(self, event: Event) -> Any:
        return event.data["to"]

    @admin.display(description=_("reply"))
    def reply(self, event: Event) -> Any:
        return event.data["reply"]

    @admin.display(description=_("topics"))
    def topics(self, event: Event) -> str:
        return ", ".join(event.data["topics"])

    @admin.display(description=_("case"), ordering="attempt__version__case")
    def case(self, event: Event) -> str:
        return event.attempt.version.case_id

    @admin.display(description=_("version"))
    def version(self, event: Event) -> str:
        return event.attempt.version.digest[:12]

    @admin.display(description=_("variant"))
    def variant(self, event: Event) -> str:
        return event.attempt.variant

    @admin.display(description=_("router"))
    def router(self, event: Event) -> str:
        return event.attempt.router
