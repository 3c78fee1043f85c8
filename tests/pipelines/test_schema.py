"""The JSON Schema agrees with rp-gen."""

import json
from pathlib import Path
from typing import Any

import jsonschema
import pytest

from harness import ROOT, run, write

TOP = {"file": "top", "identifier": "n"}
APPLICATION = {"file": "application", "command": "cat"}


def problems(pipeline: Any) -> list[str]:
    schema = json.loads(run("rp-gen", "--schema").out)
    jsonschema.Draft7Validator.check_schema(schema)
    return [error.message for error in jsonschema.Draft7Validator(schema).iter_errors(pipeline)]


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*/pipeline*.json")), ids=str)
def test_the_examples_are_valid(path: Path) -> None:
    assert problems(json.loads(path.read_text())) == []


@pytest.mark.parametrize(
    "valid, pipeline",
    [
        (True, {"$schema": "x", "number": 3, "pipeline": [TOP | {"by": ["a"], "lowest": None}]}),
        (True, {"pipeline": [{"file": "split", "split_size": "64M"}, TOP | {"number": "5"}]}),
        (True, {"anything": [1], "pipeline": [APPLICATION | {"else": {}}]}),
        (True, {"functions": {"f": APPLICATION}, "pipeline": [{"name": "f", "else": 1}]}),
        (True, {"functions": {"f": TOP}, "pipeline": [{"name": "f", "number": 1e3}]}),
        (True, {"format": "csv", "pipeline": [TOP | {"strings": True, "comment": 1}]}),
        (False, {}),
        (False, {"pipeline": []}),
        (False, {"pipeline": [{}]}),
        (False, {"pipeline": [{"file": "tops"}]}),
        (False, {"dta": "x", "pipeline": [TOP]}),
        (False, {"pipeline": [TOP | {"aggregate": "count"}]}),
        (False, {"pipeline": [TOP | {"number": -1}]}),
        (False, {"pipeline": [TOP | {"lowest": "yes"}]}),
        (False, {"pipeline": [TOP | {"chunk_size": "big"}]}),
        (False, {"pipeline": [APPLICATION | {"timeout": 0}]}),
        (False, {"functions": {"f": TOP}, "pipeline": [{"name": "f", "numbr": 1}]}),
        (False, {"functions": {"f": TOP}, "pipeline": [{"name": "f", "number": "x"}]}),
    ],
)
def test_both_accept_or_both_refuse(valid: bool, pipeline: Any) -> None:
    run("rp-gen", write("pipeline.json", json.dumps(pipeline)), status=0 if valid else 2)
    assert (problems(pipeline) == []) == valid
