from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.models import User
from attempts import selectors
from attempts.models import Attempt


class SignedInRequest(HttpRequest):
    """What a view behind ``login_required`` receives."""

    user: User


def own_attempt(request: HttpRequest, attempt_id: UUID) -> Attempt:
    return get_object_or_404(selectors.attempts_owned_by(user=request.user), pk=attempt_id)
