import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        # Sign-in ignores case, so two accounts that differ only in case could not be told apart.
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                condition=~Q(email=""),
                name="one_user_per_email",
                violation_error_message=_("Another account has this email address."),
            ),
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_per_name",
                violation_error_message=_("Another account has this name."),
            ),
        ]


def new_token() -> str:
    return secrets.token_urlsafe(32)


class FirstAdminLink(models.Model):
    """The unused one-time link. Whoever deletes this row becomes the admin."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    token = models.CharField(max_length=64, default=new_token)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_first_admin_link")]

    def __str__(self) -> str:
        return "first admin link"
