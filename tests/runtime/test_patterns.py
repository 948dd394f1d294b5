"""Python's own `re` says what each pattern means."""

import random
import re

import pytest

from saracura.runtime.patterns import PatternError, match_texts

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")

TEXTS = [
    "",
    "a",
    "aa",
    "aA",
    "ab",
    "a b",
    "b\n",
    "a]",
    ":]",
    "a{e}",
    "a{}",
    "m²",
    "e\u0301",
    "\x1c",
    "İ",
    "ı",
    "ß",
    "#",
]
ITEMS = r"""a b A i . ^ $ \w \W \s \S \d \b \B \A \Z \1 [ab] [^a] [^\W\d_] [[:alpha:]] []a] \x61 \141 \0 {e} {} ] \#
    (?#[) (?P=n) | # ss \n""".split()  # noqa: SIM905
OPENINGS = ["(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?i:", "(?-i:", "(?a:", "(?x:", "(?P<n>", "(?(1)"]
REPEATS = ["", "", "", "", "*", "+", "?", "*?", "{2}", "{,2}", "{1,}", "{,}", "{9}", " "]


def match_like_re(pattern, texts):
    return [re.fullmatch(pattern, text) is not None for text in texts]


@pytest.mark.parametrize(
    "pattern",
    [
        *(r"(a)\1", r"(?i)(a)\1", r"(?=a).(?<!b).", r"\w+", r"\s", r"\w\b.", r"\B", r"(?a)\w+", r"(?i)i", r"(?s).*"),
        *(r"[[:alpha:]]", "a{e}", "a{e<=1}", "a{}", "(?x) a # [\n b", r"\N{LATIN SMALL LETTER A}+", "(?m)b$\n"),
        *("a{4000000000}", "(a?){1000}", "a++a", "(a)?(?(1)b|ß)"),
    ],
)
def test_a_pattern_means_what_it_does_in_python(pattern):
    assert match_texts(pattern, TEXTS) == match_like_re(pattern, TEXTS)


def draw_pattern(draw, depth=0):
    def draw_item():
        is_group = depth < 2 and draw.random() < 0.3
        return f"{draw.choice(OPENINGS)}{draw_pattern(draw, depth + 1)})" if is_group else draw.choice(ITEMS)

    return "".join(draw_item() + draw.choice(REPEATS) for _ in range(draw.randint(1, 3)))


def test_random_patterns_mean_what_they_do_in_python():
    draw, matches = random.Random(0), 0
    for _ in range(1000):
        pattern = draw.choice(["", "", "(?i)", "(?x)", "(?ms)", "(?a)"]) + draw_pattern(draw)
        try:
            expected = match_like_re(pattern, TEXTS)
        except re.error:
            with pytest.raises(PatternError, match="is faulty"):
                match_texts(pattern, TEXTS)
        else:
            assert match_texts(pattern, TEXTS) == expected, pattern
            matches += sum(expected)
    assert matches > 100


def test_repeats_that_would_fill_the_memory_are_refused():
    with pytest.raises(PatternError, match="repeats in all"):
        match_texts("(((a{99}){99}){99}){99}", ["a" * 100])


def test_a_long_column_has_time_in_proportion(monkeypatch):
    monkeypatch.setattr("saracura.runtime.patterns.SPARE_SECONDS", 0.2)
    assert sum(match_texts(r"\d*7", [str(number) for number in range(200_000)])) == 20_000
