from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks


def front_end_is_built(**kwargs: Any) -> list[checks.CheckMessage]:
    if (settings.ASSETS / "static" / "dist" / "stamp").exists():
        return []
    return [
        checks.Warning(
            "The editor and terminal bundles in static/dist/ are missing.",
            hint="Run scripts/run, or `uv sync --reinstall-package fdegym`.",
            id="fdegym.W001",
        )
    ]


class SiteConfig(AppConfig):
    name = "fdegym_site"

    def ready(self) -> None:
        import fdegym_site.celery  # noqa: F401

        checks.register(front_end_is_built)
