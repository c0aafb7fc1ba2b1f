"""The shapes of the workbench's requests."""

from typing import Any

from rest_framework import serializers

Shape = serializers.Serializer[Any]


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, **options)


class Path(Shape):
    path = _text(max_length=4096)


class Listing(Shape):
    path = _text(max_length=4096, allow_blank=True, default="")
    offset = serializers.IntegerField(min_value=0, default=0)


class Paths(Shape):
    paths = serializers.ListField(child=_text(allow_blank=True), max_length=500)


class Notes(Shape):
    text = _text(allow_blank=True)
    base = _text(max_length=64, allow_null=True)


class Save(Path, Notes):
    pass


class Rename(Path):
    to = _text(max_length=4096)


class Upload(Path):
    file = serializers.FileField(allow_empty_file=True)
    replace = serializers.BooleanField(default=False)


class NameQuery(Shape):
    query = _text(max_length=200, allow_blank=True, default="")


class ContentQuery(Shape):
    query = serializers.RegexField(r"\A[^\n]+\Z", trim_whitespace=False, max_length=200)


class Table(Path):
    table = _text(allow_blank=True, default="")
    sql = _text(max_length=20_000, allow_blank=True, default="")
    sort = serializers.IntegerField(min_value=0, allow_null=True, default=None)
    descending = serializers.BooleanField(default=False)
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)
