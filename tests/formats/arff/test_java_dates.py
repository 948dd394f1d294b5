"""Dates in ARFF, against what Weka reads."""

import random
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pytest

from saracura import formats
from saracura.data import Attribute, Dataset, Kind
from saracura.formats.arff.bulk import BulkReader
from saracura.formats.arff.dates import java_dates
from saracura.runtime.errors import SaracuraError

LINES = [line.split("|") for line in Path(__file__).with_name("java_dates.txt").read_text().splitlines()[1:]]
READ = [(pattern, text, int(value)) for pattern, text, value in LINES if value != "refused"]
REFUSED = [(pattern, text) for pattern, text, value in LINES if value == "refused"]


def set_today(monkeypatch, year):
    monkeypatch.setattr(java_dates, "time", datetime(year, 1, 2, 16, tzinfo=UTC).timestamp, raising=False)


@pytest.fixture(autouse=True)
def day_on_which_weka_ran(monkeypatch):
    set_today(monkeypatch, 2027)


def load(pattern, text):
    return formats.load_text(f'@relation r\n@attribute d date "{pattern}"\n@data\n"{text}"\n?\n')


def read_in_bulk(pattern, text):
    return BulkReader([Attribute("d", Kind.DATE, date_format=pattern)], [[0]], False).read(f'"{text}"\n?\n'.encode())


@pytest.mark.parametrize(("pattern", "text", "expected"), READ)
def test_dates_are_read_as_in_weka_and_survive_saving(tmp_path, pattern, text, expected):
    reading = load(pattern, text)
    np.testing.assert_array_equal(reading.data.column(0), [expected, np.nan])
    rows = read_in_bulk(pattern, text)
    if reading.notes:
        assert rows is None
    else:
        np.testing.assert_array_equal(rows.columns[0], [[expected, np.nan]])
    formats.write(reading.data, tmp_path / "d.arff")
    np.testing.assert_array_equal(formats.read(tmp_path / "d.arff").column(0), [expected, np.nan])


@pytest.mark.parametrize(("pattern", "text"), REFUSED)
def test_what_weka_refuses_is_refused(pattern, text):
    with pytest.raises(SaracuraError, match=r"line 4.*is not a date"):
        load(pattern, text)
    assert read_in_bulk(pattern, text) is None


def test_text_past_the_pattern_is_named():
    assert "'03:04:05' in 'd' on line 4" in load("yyyy-MM-dd", "2020-01-02 03:04:05").notes[0]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("YYYY-MM-dd", "2020-03-04", "2020-03-04"),
        (java_dates.ISO, "2020-03-04", "2020-03-04"),
        ("yyyy-MM-dd HH:mm Z", "2020-03-04 03:00 -03:30", "2020-03-04 06:30:00"),
    ],
)
def test_slips_that_leave_no_doubt_are_read_as_meant(pattern, text, expected):
    assert load(pattern, text).data.text(0, 0) == expected


def test_two_digit_years_follow_the_clock_but_a_saved_file_does_not(tmp_path, monkeypatch):
    formats.write(load("yyMMdd", "550103").data, tmp_path / "d.arff")
    set_today(monkeypatch, 2040)
    assert load("yyMMdd", "550103").data.text(0, 0) == "2055-01-03"
    saved = formats.read(tmp_path / "d.arff")
    assert (saved.attributes[0].date_format, saved.text(0, 0)) == ("yyyyMMdd", "1955-01-03")


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("HH:mm", "03:04"),
        ("yyyy-MM-dd kk:mm:ss.S", "2020-01-02 24:04:05.5"),
        ("yyyy-MM-dd", "1500-02-29"),
        ("YYYY-ww", "2020-01"),
        ("EEE MMM dd HH:mm:ss zzz yyyy", "Mon Apr 06 22:19:45 UTC 2009"),
        ("M/d/yyyy h:mm a", "1/2/2020 12:30 AM"),
    ],
)
def test_dates_are_written_in_their_pattern(tmp_path, pattern, text):
    formats.write(load(pattern, text).data, tmp_path / "d.arff")
    assert (tmp_path / "d.arff").read_text().splitlines()[-2].strip("'") == text


def test_the_calendar_agrees_with_pythons():
    for days in random.Random(1).sample(range(-141_427, 2_000_000), 300):
        day = date.fromordinal(days + date(1970, 1, 1).toordinal())
        assert java_dates.parse(day.strftime("%Y %m %d %j %u"), "yyyy MM dd DDD u") == days * 86_400_000


def test_any_date_survives_saving(tmp_path):
    values = np.random.default_rng(1).integers(-(10**14), 10**15, 300).astype(float)
    formats.write(Dataset.build([Attribute("d", Kind.DATE)], [values]), tmp_path / "d.arff")
    np.testing.assert_array_equal(formats.read(tmp_path / "d.arff").column(0), values)
