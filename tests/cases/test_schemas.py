"""The published JSON Schemas."""

import json
import re
import tomllib

import pytest

from cases.authoring import SKELETON
from cases.json_schemas import FILES, schema_name, schema_text
from tests.support import ROOT

CASES = [SKELETON, *sorted(path.parent for path in ROOT.glob("cases/library/*/engagement.json"))]
TYPES = {
    "array": [list],
    "boolean": [bool],
    "integer": [int],
    "null": [type(None)],
    "number": [int, float],
    "object": [dict],
    "string": [str],
}


def fits(value, rule, definitions):
    """Enough of JSON Schema for ours: a keyword that this does not know fails the test."""

    def inner(value, rule):
        return fits(value, rule, definitions)

    def others(rule_for_them):
        keys = set(value) - set(rule.get("properties", ()))
        return all(inner(value[key], rule_for_them) for key in keys)

    if isinstance(rule, bool):
        return rule
    kinds = rule.get("type", list(TYPES))
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if not any(type(value) in TYPES[kind] for kind in kinds):
        return False
    checks = {
        "$ref": (object, lambda ref: inner(value, definitions[ref.rpartition("/")[2]])),
        "anyOf": (object, lambda rules: any(inner(value, each) for each in rules)),
        "enum": (object, lambda choices: value in choices),
        "properties": (dict, lambda by: all(inner(value[k], by[k]) for k in by if k in value)),
        "additionalProperties": (dict, others),
        "required": (dict, lambda keys: set(keys) <= set(value)),
        "items": (list, lambda each: all(inner(item, each) for item in value)),
        "minItems": (list, lambda least: len(value) >= least),
        "pattern": (str, lambda pattern: re.search(pattern, value)),
        "minLength": (str, lambda least: len(value) >= least),
        "maxLength": (str, lambda most: len(value) <= most),
        "minimum": (int | float, lambda least: value >= least),
        "exclusiveMinimum": (int | float, lambda bound: value > bound),
        "maximum": (int | float, lambda most: value <= most),
    }
    keywords = set(rule) - {"$schema", "$defs", "title", "description", "default", "type"}
    return all(checks[key][1](rule[key]) for key in keywords if isinstance(value, checks[key][0]))


def accepts(file, data):
    schema = json.loads(schema_text(file))
    return fits(data, schema, schema.get("$defs"))


@pytest.mark.parametrize("file", FILES)
def test_the_site_serves_the_current_schema(client, file):
    served = client.get(f"/static/schemas/{schema_name(file)}").getvalue().decode()
    assert served == schema_text(file), "run scripts/schemas"


@pytest.mark.parametrize("file", FILES)
def test_each_key_is_described(file):
    schema = json.loads(schema_text(file))
    parts = (schema, *schema.get("$defs", {}).values())
    keys = [pair for part in parts for pair in part.get("properties", {}).items()]
    assert keys
    assert [name for name, rule in keys if not rule.get("description")] == []


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_the_bundled_cases_fit(case):
    for path in filter(lambda path: path.exists(), map(case.joinpath, FILES)):
        parse = tomllib.loads if path.suffix == ".toml" else json.loads
        assert accepts(path.name, parse(path.read_text())), path.name


@pytest.mark.parametrize(
    ("file", "data", "expected"),
    [
        ("walkthrough.json", {"steps": [{"pilot": True, "when": "{{trial}}"}]}, True),
        ("walkthrough.json", {"steps": [{"pilot": "yes"}]}, False),
        ("walkthrough.json", {"steps": [{"aks": "ivo"}]}, False),
        ("npcs.json", {"$schema": "x", "npcs": [], "clock": {"start": "{{monday}}T09:00"}}, True),
        ("npcs.json", {"npcs": [], "clock": {"start": "Monday"}}, False),
        ("variants.json", {"second": {}}, False),
    ],
)
def test_placeholders_fit_and_mistakes_do_not(file, data, expected):
    assert accepts(file, data) == expected
