"""Files of every released format open whole, and answer as the release that wrote them did."""

import json
from pathlib import Path

import pytest

from kept import read_answers

ANSWERS = {
    listed.with_name(name): answers
    for listed in sorted(Path(__file__).parent.glob("format_*/answers.json"))
    for name, answers in json.loads(listed.read_text("utf-8")).items()
}


@pytest.mark.parametrize("path", ANSWERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_kept_file_answers_as_it_did(path):
    found, expected = read_answers(path), ANSWERS[path]
    assert found.keys() == expected.keys()
    for key, value in expected.items():
        assert found[key] == (value if isinstance(value, str) else pytest.approx(value, rel=1e-8, abs=1e-9)), key
