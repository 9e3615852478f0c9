import os
import shutil

import pytest
from jsonschema import Draft202012Validator

from crawler.schemas import schema
from tests.support.runner import SETTINGS


@pytest.fixture(scope="session")
def conforms():
    """Asserts that lines fit a schema, and that it describes all their fields."""

    def check(name, lines):
        assert lines
        validator = Draft202012Validator(schema(name) | {"additionalProperties": False})
        for line in lines:
            validator.validate(line)

    return check


@pytest.fixture
def quick():
    """The settings of a test crawl, as words of a command line."""
    return [word for name, value in SETTINGS.items() for word in ("-s", f"{name}={value}")]


@pytest.fixture(scope="session")
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    assert found, "Chromium is not installed"
    return found
