"""The JSON Schemas of records and refusals."""

import json
from importlib import resources
from typing import Any, Literal


def schema(name: Literal["record", "refusal"]) -> dict[str, Any]:
    return dict(json.loads(resources.files(__name__).joinpath(f"{name}.schema.json").read_bytes()))
