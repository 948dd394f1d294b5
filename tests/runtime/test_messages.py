import ast
import json
import pickle
import re

import numpy as np
import pytest
from babel.messages import Catalog, pofile

import saracura
from pseudo_locale import extract_template, load_script, to_english
from saracura.runtime.errors import SaracuraError
from saracura.runtime.locales import Locale, current_locale, find_system_locale, use_locale
from saracura.runtime.messages import Message, date_text, format_number, join_messages, numeral, translate
from saracura.runtime.numbers import parse_number
from saracura.runtime.phrases import count_rows, quote_names
from saracura.storage.decoder import decode
from saracura.storage.encoder import encode
from saracura_app.main import main
from support import sample

VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_NUMERIC", "LANG")


@pytest.fixture
def speak(tmp_path, monkeypatch):
    """Takes the locale from the variables given, on a system with small catalogues for Portuguese and Polish."""
    rows = "{count:,} row", "{count:,} rows"
    for language, texts in {
        "pt_BR": {
            rows: ("{count:,} linha", *["{count:,} linhas"] * (Catalog("pt_BR").num_plurals - 1)),
            "Saved {path}": "{path} foi salvo",
        },
        "pl": {rows: ("{count:,} wiersz", "{count:,} wiersze", "{count:,} wierszy")},
    }.items():
        catalogue = Catalog(language)
        for pair in texts.items():
            catalogue.add(*pair)
        load_script()["compile_catalogue"](catalogue, tmp_path)

    def speak(**settings):
        for name in VARIABLES:
            monkeypatch.setenv(name, settings.get(name, ""))
        use_locale(find_system_locale(tmp_path))

    yield speak
    use_locale(Locale())


def test_a_message_is_english_until_it_is_shown(speak):
    message = Message("Saved {path}", path=count_rows(1200))
    speak(LANG="pt_BR.UTF-8")
    assert (message, json.dumps(message), f"{message}") == (
        "Saved 1,200 rows",
        '"Saved 1,200 rows"',
        "Saved 1,200 rows",
    )
    assert translate(message) == "1.200 linhas foi salvo"


def test_plurals_follow_the_language(speak):
    speak(LANGUAGE="pl")
    assert [translate(count_rows(n)) for n in (1, 2, 5, 22)] == ["1 wiersz", "2 wiersze", "5 wierszy", "22 wiersze"]
    assert [count_rows(n) for n in (0, 1, 1.0, 1.5)] == ["0 rows", "1 row", "1 row", "1.5 rows"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"LANG": "C.UTF-8"}, "1,200 rows"),
        ({"LANG": "C.UTF-8", "LANGUAGE": "pt_BR"}, "1.200 linhas"),
        ({"LANGUAGE": "xx:pt_BR", "LANG": "pt_BR.UTF-8"}, "1.200 linhas"),
        ({"LANG": "en_US.UTF-8", "LC_NUMERIC": "pt_BR.UTF-8"}, "1.200 rows"),
        ({"LANG": "pt_BR.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "1,200 rows"),
        ({"LANG": "de_DE@euro"}, "1.200 rows"),
        ({"LANG": "nonsense"}, "1,200 rows"),
    ],
)
def test_the_environment_chooses_language_and_formats(speak, settings, expected):
    speak(**settings)
    assert translate(count_rows(1200)) == expected


def test_numbers_and_dates_follow_the_locale_but_users_texts_do_not(speak):
    speak(LANG="pt_BR")
    assert [format_number(1234.5, ",.2f"), format_number(0.25), format_number(3.0)] == ["1.234,50", "0,25", "3"]
    assert translate(join_messages([numeral("0.5"), "0.5", np.float32(0.5), "{0}"])) == "0,5 0.5 0,5 {0}"
    assert translate(date_text("2024-12-31 23:59:58")) == "31/12/2024 23:59:58"
    assert translate("Saved {path}") == "Saved {path}"


def test_a_typed_number_is_read_by_the_usual_decimal_mark():
    assert [parse_number(text, decimal=",") for text in ("1,125", "0.25", "1.234,5")] == [1.125, 0.25, 1234.5]
    with pytest.raises(SaracuraError, match="could mean 1125 or 1,125"):
        parse_number("1.125", decimal=",")


@pytest.mark.parametrize(
    "copy", [lambda each: pickle.loads(pickle.dumps(each)), lambda each: decode(encode(each), str)]
)
def test_a_message_survives_a_pipe_and_a_file(speak, copy):
    copied = copy(Message("Saved {path}", path=count_rows(2)))
    speak(LANG="pt_BR")
    assert (copied, translate(copied)) == ("Saved 2 rows", "2 linhas foi salvo")


def test_an_error_keeps_its_message_through_a_pipe(speak):
    error = pickle.loads(pickle.dumps(SaracuraError(count_rows(2))))
    speak(LANG="pt_BR")
    assert (str(error), translate(error.message), translate(join_messages([error]))) == ("2 rows", *["2 linhas"] * 2)


def test_a_stored_message_can_neither_reach_into_objects_nor_grow_without_bound():
    for text in ("{x.__class__}", "{x:>999999999}", "{x!r}", "{y}"):
        assert Message.from_state(text, "", {"x": 1}) == text
    with pytest.raises(ValueError):
        message = Message.from_state("", "", {})
        for _ in range(100):
            message = Message.from_state("{a}{a}", "", {"a": message})


def test_a_long_list_of_names_is_cut():
    assert quote_names(list("abcdef")) == "'a', 'b', 'c', 'd' and 2 more"


def test_every_message_is_a_literal_whose_fields_are_its_arguments():
    for path, call in load_script()["list_calls"]("Message", "tr"):
        if path.endswith("runtime/messages.py"):
            continue
        where = f"{path}:{call.lineno}"
        assert all(isinstance(each, ast.Constant) for each in call.args), where
        fields = {name for each in call.args for name in re.findall(r"\{(\w+)[:}]", each.value)}
        fields |= {"count"} if call.args[1:] else set()
        given = {each.arg for each in call.keywords}
        assert None in given or fields == given, where


def test_no_error_fix_or_progress_has_a_bare_string():
    extract_template()
    errors = [SaracuraError]
    for each in errors:
        errors += each.__subclasses__()
    for path, call in load_script()["list_calls"]("Fix", "progress", *(each.__name__ for each in errors)):
        assert not isinstance(call.args[0], ast.Constant | ast.JoinedStr | ast.BinOp), f"{path}:{call.lineno}"


def test_the_script_starts_a_catalogue_and_keeps_its_translations(tmp_path, speak):
    update, path = load_script()["update"], tmp_path / "es/LC_MESSAGES/saracura.po"
    template = Catalog()
    template.add("Start")
    update("es", template, tmp_path)
    path.write_text(path.read_text("utf-8").replace('"Start"\nmsgstr ""', '"Start"\nmsgstr "Iniciar"'), "utf-8")
    template.add("Stop")
    update("es", template, tmp_path)
    speak(LANG="es_AR")
    assert [translate(Message(text)) for text in ("Start", "Stop")] == ["Iniciar", "Stop"]
    assert current_locale().language == "es"
    with path.open("rb") as file:
        assert len(pofile.read_po(file)) == 2


@pytest.mark.parametrize(
    "command",
    [
        ["classify", "labor", "-s", "J48", "-f", "supervised.Discretize"],
        ["cluster", "iris"],
        ["associate", "weather.nominal"],
        ["outliers", "iris"],
        ["select", "iris", "-s", "InfoGainAttributeEval", "--cv", "3"],
        ["compare", "iris", "-s", "OneR", "-s", "J48", "--runs", "2", "--classical", "two-sided"],
        ["info", "labor"],
    ],
)
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_text_reports_and_json_are_the_same_in_every_language(request, capsys, command, flags):
    def run():
        assert main(command + flags) == 0
        return re.sub("Time taken.*", "", capsys.readouterr().out)

    english = run()
    request.getfixturevalue("pseudo_language")
    assert run() == english


def test_errors_and_help_on_the_command_line_are_translated(pseudo_language, capsys):
    assert main(["classify", "iris", "-s", "Id3"]) == 1
    assert main(["schemes", "J48"]) == 0
    printed = capsys.readouterr()
    assert "Id3 needs nominal attributes" in to_english(printed.err)
    assert "Default: 0,25" in " ".join(to_english(printed.out).split())
    assert not re.search("attributes|Default| tree", printed.err + printed.out)


def test_a_result_saved_in_one_language_is_shown_in_another(request):
    result = saracura.cross_validate("ZeroR", saracura.Document(sample("iris")).apply("supervised.Discretize"))
    stored = encode(result)
    request.getfixturevalue("pseudo_language")
    note = decode(stored, type(result)).notes[0]
    assert translate(note) != note == to_english(translate(note)) == result.notes[0]
