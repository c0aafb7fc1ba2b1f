"""Case versions and their admission reports, to read."""

from django.contrib import admin
from django.http import HttpRequest

from cases.models import Admission, CaseVersion


class ReadOnly:
    """For rows that only services may write, since scores rest on them."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(CaseVersion)
class CaseVersionAdmin(ReadOnly, admin.ModelAdmin[CaseVersion]):
    list_display = ["__str__", "title", "sector", "difficulty", "matcher", "created_at"]
    list_filter = ["case"]


@admin.register(Admission)
class AdmissionAdmin(ReadOnly, admin.ModelAdmin[Admission]):
    list_display = ["version", "variant", "passed", "checked_at"]
    list_filter = ["passed", "version__case"]
