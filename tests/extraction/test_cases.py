"""Small pages, each showing a fault that users reported of other extractors. The labels are model-labelled."""

from pathlib import Path

import pytest

from benchmarks.corpus import read_cases
from benchmarks.measures import case_faults
from benchmarks.peers import run_winnow


@pytest.mark.parametrize("case", list(read_cases(Path(__file__).parent / "cases")), ids=lambda case: case.name)
def test_case(case):
    assert list(case_faults(case, run_winnow(case.html(), case.url))) == []
