"""Numbers and conditions, worded the same way on every page."""

from datetime import timedelta

from django import template
from django.utils.formats import number_format
from django.utils.translation import gettext, gettext_lazy

from cases import scoring

register = template.Library()
LEVELS = {
    "L3": (
        gettext_lazy("The sponsor's request"),
        gettext_lazy("Their own words and nothing more, as on a real first day."),
    ),
    "L2": (
        gettext_lazy("A goal"),
        gettext_lazy("What the customer wants, but not what stands in the way."),
    ),
    "L1": (
        gettext_lazy("The real problem"),
        gettext_lazy("You are told what is wrong. The rules are yours to find."),
    ),
    "L0": (
        gettext_lazy("The rules"),
        gettext_lazy("Everything is spelled out. Only the engineering is left."),
    ),
}
ROUTERS = {
    "embedding": gettext_lazy("Embedding model"),
    "words": gettext_lazy("Word matching"),
    "llm": gettext_lazy("Language model"),
    "regex": gettext_lazy("The case's own patterns"),
}


@register.filter
def points(uplift: float) -> int:
    return scoring.points(uplift)


@register.filter
def exact_points(uplift: float) -> str:
    """With the decimals that a score drops, so that the parts of a sum add up."""
    return quantity(uplift * 100)


@register.filter
def signed_points(uplift: float) -> str:
    return ("+" if uplift > 0 else "") + exact_points(uplift)


@register.filter
def quantity(value: float) -> str:
    """A case's metric may be a sum of money or a small rate."""
    value = float(value)
    most = 0 if abs(value) >= 10_000 else 2 if abs(value) >= 1 else 4
    decimals = len(f"{value:.{most}f}".partition(".")[2].rstrip("0"))
    text = f"{round(value, most) + 0.0:.{decimals}f}"
    return number_format(text, decimals, force_grouping=True)


@register.filter
def css(number: float) -> str:
    """For a style or an SVG attribute, where a locale's decimal comma would not do."""
    return f"{number:.2f}"


@register.filter
def stopwatch(elapsed: timedelta) -> str:
    minutes, seconds = divmod(max(0, int(elapsed.total_seconds())), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


@register.filter
def duration(elapsed: timedelta) -> str:
    hours, minutes = divmod(int(elapsed.total_seconds()) // 60, 60)
    if hours:
        return gettext("%(hours)d h %(minutes)d min") % {"hours": hours, "minutes": minutes}
    return gettext("%d min") % minutes if minutes else gettext("under a minute")


@register.filter
def level_name(level: str) -> str:
    return str(LEVELS[level][0])


@register.filter
def level_meaning(level: str) -> str:
    return str(LEVELS[level][1])


@register.filter
def router_name(router: str) -> str:
    return str(ROUTERS.get(router, router))
