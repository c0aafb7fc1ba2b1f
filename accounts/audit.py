"""Record who did something that others' scores or data depend on."""

from accounts.models import AuditEntry, User


def record(*, actor: User | None, action: str, subject: object, detail: str = "") -> None:
    """``actor`` is None for the operator's command line."""
    AuditEntry.objects.create(
        actor=actor,
        actor_name=actor.username if actor else "",
        action=action,
        subject=str(subject),
        detail=detail.strip(),
    )
