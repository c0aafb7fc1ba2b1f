from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import roles
from accounts.models import AuditEntry, Membership, Organisation, User


class ReadOnly:
    """For rows that only services may write, since scores rest on them."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    actions = ["make_curators", "unmake_curators"]

    @admin.action(description=_("Make the selected users curators"), permissions=["change"])
    def make_curators(self, request: Any, users: QuerySet[User]) -> None:
        roles.set_curators(users=users, wanted=True, actor=request.user)
        self.message_user(request, _("They are curators now."))

    @admin.action(description=_("Take the curator role away"), permissions=["change"])
    def unmake_curators(self, request: Any, users: QuerySet[User]) -> None:
        roles.set_curators(users=users, wanted=False, actor=request.user)
        self.message_user(request, _("They are no longer curators."))


class MemberInline(admin.TabularInline[Membership, Organisation]):
    model = Membership
    autocomplete_fields = ["user"]


@admin.register(Organisation)
class OrganisationAdmin(admin.ModelAdmin[Organisation]):
    search_fields = ["name"]
    inlines = [MemberInline]


@admin.register(AuditEntry)
class AuditAdmin(ReadOnly, admin.ModelAdmin[AuditEntry]):
    list_display = fields = ("at", "actor_name", "action", "subject", "detail")
    list_filter = ["action"]
    search_fields = ["subject", "actor_name", "detail"]
