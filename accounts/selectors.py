"""Read accounts."""

from django.utils.crypto import constant_time_compare

from accounts.models import FirstAdminLink, User


def admin_exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def first_admin_link_works(*, token: str) -> bool:
    link = FirstAdminLink.objects.first()
    return link is not None and constant_time_compare(link.token, token) and not admin_exists()
