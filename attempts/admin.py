"""Attempts and grades, to read."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from accounts.admin import ReadOnly
from attempts.models import Attempt, Event, Grade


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
