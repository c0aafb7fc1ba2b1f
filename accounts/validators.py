from django.core.validators import MaxLengthValidator, RegexValidator
from django.utils.translation import gettext_lazy as _

# No "@": one field takes a name or an address at sign-in, and must not match two people.
USERNAME = [
    RegexValidator(r"^[\w.-]+\Z", _("Use only letters, digits, dots, hyphens and underscores.")),
    MaxLengthValidator(30),
]
