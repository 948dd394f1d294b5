import pytest
from hypothesis import given
from hypothesis import strategies as st

import saracura
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Filter, option_strings


@pytest.mark.parametrize("text", ["J48 -C 0.1", "weka.classifiers.trees.J48 -M 2 -C 0.1", "j48  -C 0,1 -batch-size 9"])
def test_a_scheme_is_read_however_it_is_spelled(text):
    assert Classifier.parse(text) == saracura.J48(confidence=0.1)


def test_the_package_tells_the_two_discretizes_apart():
    names = [
        "Discretize",
        "weka.filters.unsupervised.attribute.Discretize",
        "weka.filters.supervised.attribute.Discretize",
    ]
    assert [Filter.parse(name).name for name in names] == ["Discretize", "Discretize", "supervised.Discretize"]


def test_options_after_two_dashes_go_to_the_inner_scheme():
    scheme = Classifier.parse('Bagging -W SMO -- -K "RBFKernel -G 0.5"')
    assert "-G 0.5" in str(scheme).partition(" -- ")[2]
    assert Classifier.parse(str(scheme)) == scheme


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("J49", "no classifier named 'J49'. Did you mean J48"),
        ("Normalize", "no classifier named"),
        ("J48 -Z", "does not take the option -Z"),
        ("J48 -C", "needs a value"),
        ("J48 -C high", r"\(-C\) must be a number"),
        ("J48 -M 2.5", "whole number"),
        ("IBk -K 0", "from 1"),
        ("IBk -I -F", "a second time"),
        ("IBk -W 5", "only at Weka's default"),
        ('SMO -K "RBFKernel', "never closed"),
        pytest.param("Bagging" + " -W Bagging --" * 2000, "more than 20 schemes", id="nested"),
        # As it is written out, this one has a scheme more.
        pytest.param("Bagging" + " -W Bagging --" * 20, "more than 20 schemes", id="nested when written"),
        ("", "Name a classifier"),
    ],
)
def test_a_bad_option_string_is_refused_with_its_cause(text, cause):
    with pytest.raises(SaracuraError, match=cause):
        Classifier.parse(text)


@pytest.mark.parametrize(
    ("scheme", "option", "value"),
    [("J48", "confidence", 7), ("SMO", "c", 10**400), ("Vote", "classifiers", 1)],
    ids=lambda each: str(each)[:12],
)
def test_python_checks_options_too(scheme, option, value):
    with pytest.raises(SaracuraError, match="must be"):
        getattr(saracura, scheme)(**{option: value})


def test_python_may_give_a_scheme_its_class_or_its_option_string():
    assert Classifier.of(saracura.J48) == Classifier.of("J48") == Classifier.of(saracura.J48()) == saracura.J48()
    with pytest.raises(SaracuraError, match="This needs a classifier, and Apriori is an associator"):
        Classifier.of(saracura.Apriori())
    with pytest.raises(SaracuraError, match="given the type int"):
        Classifier.of(48)


def test_a_brief_name_gives_only_what_was_changed():
    assert Classifier.parse("J48 -C 0.25").short_title() == "J48"
    assert Classifier.parse("Vote -B 'J48 -C 0.1' -B OneR").short_title() == "Vote · J48 · Confidence = 0.1 · OneR"


def test_one_scheme_may_stand_for_a_list_of_them():
    assert saracura.Vote(classifiers=saracura.J48()) == Classifier.parse("Vote -B J48")


def test_a_long_negative_seed_keeps_its_digits():
    assert Classifier.parse("Bagging -S -9007199254740993").seed == -9007199254740993


@given(st.lists(st.text("ab \"'\\\n\t%-n")))
def test_any_words_survive_quoting(words):
    assert option_strings.split(option_strings.join(words)) == words
