import pytest
from hypothesis import given
from hypothesis import strategies as st

from saracura.data.ranges import parse_range, select_range, write_names, write_range
from saracura.runtime.errors import SaracuraError

NAMES = ["id", "wage-increase", "a, b", "2024", "1", "o'clock", "class"]


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("first-3,5,last", [0, 1, 2, 4, 6]),
        (" 2 - 3 , LAST ,", [1, 2, 6]),
        ("last-5", [6, 5, 4]),
        ("", []),
        ("wage-increase", [1]),
        ("id-wage-increase", [0, 1]),
        ("'a, b',2024", [2, 3]),
        ("1,'1'", [0, 4]),
        ("o'clock-last", [5, 6]),
    ],
)
def test_reads_numbers_and_names(text, positions):
    assert parse_range(text, NAMES) == positions


@pytest.mark.parametrize(
    "text", ["0", "8", "2-9", "3-", "wage", "'2'", "9" * 5000, "-" * 10**6], ids=lambda text: text[:9]
)
def test_refuses_what_is_not_there(text):
    with pytest.raises(SaracuraError, match="There is no attribute"):
        parse_range(text, NAMES)


def test_a_span_of_numbers_is_never_taken_for_a_name():
    bands = ["0-1", "2-3", "4-5", "18-25"]
    assert parse_range(write_range([1, 2]), bands) == [1, 2]
    assert parse_range("'2-3',0-1,18-25", bands) == [1, 0, 3]


def test_a_choice_is_rising_and_can_be_inverted():
    assert select_range("3,1,3", NAMES) == [0, 2]
    assert select_range("2-last", NAMES, invert=True) == [0]


@given(
    st.lists(st.text("a1,-' \n") | st.sampled_from(["first", "Last"]), unique=True).flatmap(st.permutations), st.data()
)
def test_what_is_written_reads_back(names, draw):
    positions = draw.draw(st.permutations(range(len(names))))
    assert parse_range(write_range(positions), names) == positions
    assert parse_range(write_names([names[j] for j in positions]), names) == positions
