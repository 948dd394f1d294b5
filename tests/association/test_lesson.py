"""Chapter 2 of the textbook, with its baskets in every layout."""

import json

import numpy as np
import pytest

import saracura
from saracura import formats
from saracura.association.associator import Associator
from saracura.association.levels import level, level_count, set_text
from saracura.association.report import notes
from saracura.association.rule_table import RuleFilter, associate, mine_table
from saracura.data import SparseColumn
from saracura.data.baskets import marks_absence, receipt_columns
from saracura.formats.delimited import baskets
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura_app.cli.dispatch import run
from saracura_data import SAMPLES
from support import sample

BOOK = "Apriori -N 1000 -C 0.9 -M 0.4"
BASKETS = ["ABD", "FG", "ABCD", "AEFG", "ABCD"]
PAIRS = [(number, item) for number, basket in enumerate(BASKETS, 1) for item in basket]


def ticks(yes, no, mark=","):
    rows = [mark.join(yes if item in basket else no for item in "ABCDEFG") for basket in BASKETS]
    return "\n".join([mark.join("ABCDEFG"), *rows])


def names(rule):
    return tuple("".join(item.partition("=")[0] for item in rule[side]) for side in ("premise", "consequent"))


def outline(rules):
    return [(names(rule), rule["count"], rule["confidence"], rule["lift"]) for rule in rules]


@pytest.fixture
def command(tmp_path, capsys):
    def rules_of(text, *words):
        (tmp_path / "shop.csv").write_text(text, "utf-8")
        assert run(["associate", str(tmp_path / "shop.csv"), "-s", BOOK, "--json", *words]) == 0
        return json.loads(capsys.readouterr().out)["rules"]

    return rules_of


def test_the_books_figures():
    rules = associate(BOOK, sample("cestas"))
    assert (len(rules), rules.sets.level_sizes, notes(rules)) == (30, [6, 7, 4, 1], [])
    assert [names(rules[i]) for i in (14, 15, 16)] == [("BC", "A"), ("AC", "B"), ("C", "AB")]
    assert [(names(rules[i]), rules[i]["lift"]) for i in (12, 13)] == [(("G", "F"), 2.5), (("F", "G"), 2.5)]


def test_absent_items_make_1370_rules_and_a_cut_list_says_so():
    assert len(associate("Apriori -N 2000 -C 0.9 -M 0.4", sample("cestas-yn"))) == 1370
    cut, absent = notes(associate(BOOK, sample("cestas-yn")))
    assert "cut at 1,000 rules. These are the best of 1,370" in cut
    assert "Ignore absent items" in absent
    assert str(associate(f"{BOOK} -ignore-absent", sample("cestas-yn"))) == str(associate(BOOK, sample("cestas")))
    assert len(associate("FPGrowth -S -M 0.4 -ignore-absent", sample("cestas-yn"))) == 30


@pytest.mark.parametrize(
    "text",
    [
        ticks("y", "n"),
        ticks("Sim", "Não", ";"),
        ticks("TRUE", "false"),
        ticks("1", "0"),
        ticks("1", ""),
        ticks("x", ""),
    ],
)
def test_tables_of_yes_and_no(command, text):
    assert outline(command(text, "--ignore-absent")) == outline(associate(BOOK, sample("cestas")))


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(",".join, BASKETS)),
        "\r\n".join(" ".join(reversed(basket)) for basket in BASKETS) + "\r\n\r\n",
        "\ufeff" + "\n".join(";".join(basket.ljust(4)).replace(" ", "") for basket in [*BASKETS, ""]),
        "Items\n"
        + "\n".join(", ".join(f'"{item}"' for item in basket) for basket in BASKETS).replace("G", 'G", "G', 1),
        "\n".join(f"T{number}00\t" + "\t".join(basket) for number, basket in enumerate(BASKETS, 1)),
        "Item(s),Item 1,Item 2\n" + "\n".join(f"{len(basket)},{','.join(basket)}," for basket in BASKETS),
        "basket,item\n" + "\n".join(f"{number},{item}" for number, item in PAIRS),
        "a,b\n" + "\n".join(f"T{number},{item}" for number, item in PAIRS),
        "Produto;Qtd;Pedido\n" + "\n".join(f"{item};2;{number}" for number, item in sorted(PAIRS, key=lambda p: p[1])),
    ],
)
def test_lines_and_receipts_need_no_setting(command, text):
    assert outline(command(text)) == outline(associate(BOOK, sample("cestas")))


def test_lines_become_sparse_columns_whose_names_stay_whole():
    data, note = baskets.read('"salt, coarse",whole milk\nwhole milk,"5"" nail",whole milk\n10,9')
    assert [each.name for each in data.attributes] == ["9", "10", '5" nail', "salt, coarse", "whole milk"]
    assert all(isinstance(column, SparseColumn) for column in data.stored)
    assert (data.stored[-1].rows.tolist(), data.class_index) == ([0, 1], None)
    assert "3 baskets of 5 items" in note


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a,b,c\n1,2,3\n2,3\n3,1,2\n",
        "a,b,c\n1,2,3\n2,3,1,4\n3,1,2\n",
        "name\nAna Maria\nMaria\nAna Maria Silva\n",
        "home,away,winner\nx,y,\ny,z,\nz,x,y\n",
        ticks("y", ""),
        "sun,80,85,no\nrain,85,80,no\nsun,70,80,yes\nrain,80\nsun,85,70,no\n",
        "1,2,3\n2,3,1\n3,1,2\n",
    ],
)
def test_tables_are_not_taken_for_baskets(text):
    assert not baskets.recognise(text)


def test_baskets_of_one_length_are_recognised():
    assert baskets.recognise("tea,milk,jam\nmilk,jam,bread\nbread,tea,milk\n")


def test_only_tables_of_yes_and_no_are_offered_as_baskets():
    assert {name for name in SAMPLES if marks_absence(sample(name))} == {"cestas-yn", "vote"}
    assert not any(receipt_columns(sample(name)) for name in SAMPLES)
    assert not receipt_columns(sample("weather.nominal").select([0, 4]))


@pytest.mark.parametrize("name", ["weather.numeric", "cpu", "credit-g"])
def test_the_offered_cures_lead_to_rules(name):
    data, scheme = sample(name), Associator.parse("Apriori")
    for _ in range(2):
        try:
            scheme.check(data)
        except SaracuraError as error:
            data = Filter.parse(error.fix.filter).apply(data)
    assert len(scheme.fit(data)) == 10


def test_the_working_says_why_each_candidate_was_dropped():
    rules = associate(BOOK, sample("cestas"))
    assert [len(level(rules, size).table) for size in range(1, level_count(rules) + 1)] == [14, 15, 4, 1]
    assert level(rules, 1).table.text(8, 3) == "Dropped: in 1 row, and it needs 2"
    rules = associate("Apriori -M 0.4", baskets.read("a,b\na,b\na,c\na,c\nb")[0])
    last = level(rules, level_count(rules))
    assert set_text(rules, last.members[0]) == "a=y, b=y, c=y"
    assert last.table.text(0, 3) == "Dropped uncounted: b=y, c=y is not frequent"


def test_rule_filters_and_covered_rows():
    table = mine_table(Associator.parse(BOOK), sample("cestas"))

    def shown(**settings):
        return {names(table.rules[rule]) for rule in table.filter(RuleFilter(**settings))}

    assert shown(either="f") == shown(min_metrics={"lift": 2.5}) == {("F", "G"), ("G", "F")}
    assert shown(premise="B=y, c", consequent="D") == {("BC", "D"), ("ABC", "D"), ("BC", "AD")}
    assert shown(premise="beer") == set()
    assert shown(consequent="A", hide_redundant=True) == {
        *[("B", "A"), ("C", "A"), ("D", "A"), ("B", "AD"), ("D", "AB"), ("C", "AB"), ("C", "AD"), ("C", "ABD")]
    }
    loose = mine_table(Associator.parse("Apriori -N 100 -C 0.7 -M 0.6"), sample("cestas"))
    rows, holds = loose.covered([names(rule) for rule in loose.rules].index(("A", "B")))
    assert rows.row_numbers.tolist() == [1, 3, 4, 5]
    assert np.array_equal(holds, [True, True, False, True])


@pytest.mark.parametrize(
    ("options", "advice"),
    [("-M 0.9", "Lower the lowest support"), ("-M 0.4", "Lower the minimum metric"), ("-M 0.4 -U 0.2", "highest")],
)
def test_no_rules_says_what_to_change(options, advice, capsys):
    assert run(["associate", "weather.nominal", "-s", f"Apriori {options}"]) == 0
    assert advice in capsys.readouterr().out


def test_receipts_in_python(tmp_path):
    (tmp_path / "r.csv").write_text("item,till\nmilk,7\nmilk,7\n,8\ntea,\ntea,9\nmilk,9")
    data = saracura.ReceiptsToBaskets("till", "item").apply(saracura.read(tmp_path / "r.csv"))
    cells = [[data.text(row, j) for j in range(3)] for row in range(len(data))]
    assert cells == [["7", "y", None], ["8", None, None], ["9", "y", "y"]]


@pytest.mark.parametrize("piece", [1, 9, 1000])
def test_baskets_are_the_same_wherever_the_text_is_cut(monkeypatch, piece):
    monkeypatch.setattr(baskets, "PIECE", piece)
    data, _ = baskets.read('\ufeff\r\n\r\nItems\r\ntea, milk\r\n\r\nmilk,"a, b"\rtea\n', ",")
    bought = [{each.name for j, each in enumerate(data.attributes) if data.text(row, j)} for row in range(len(data))]
    assert bought == [{"tea", "milk"}, {"milk", "a, b"}, {"tea"}]


def test_a_line_that_declares_the_separator_is_no_basket():
    data = formats.load_text("sep=;\ntea;milk;bread\nmilk;jam\nbread;tea;jam;eggs\neggs\nmilk;bread\n").data
    assert (len(data), len(data.attributes)) == (5, 5)


def test_items_that_look_alike_are_one_and_those_in_another_case_are_named():
    data, note = baskets.read("caf\u00e9,Tea\ncafe\u0301\ntea\n", ",")
    assert set(data.positions) == {"café", "Tea", "tea"}
    assert "'Tea' and 'tea' were kept as two items" in note
