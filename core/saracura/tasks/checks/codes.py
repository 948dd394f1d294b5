"""Numbers and labels that are not what they seem: codes for a missing value, and codes for categories."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from saracura.data import Dataset, Kind
from saracura.history.names import names_identifier, names_measurement, split_words
from saracura.history.role_finding import NEARLY_ONE_A_ROW, count_distinct, list_candidates, read_codes
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message, numeral
from saracura.runtime.numbers import format_exact
from saracura.runtime.phrases import quote_briefly, quote_names
from saracura.tasks.checks.finding import Finding, Remedy, Topic, list_briefly, offer, write_attributes
from saracura.tasks.checks.profile import Profile, sample_rows

MIN_ROWS = 20
SAMPLE_ROWS = 2000
MAX_CODED_CLASSES = 5
_NINES = [float("9" * digits + end) for digits in range(2, 10) for end in ("", ".9", ".99")]
HIGH_CODES = (9, *_NINES, 888, 8888)
LOW_CODES = (-1, -9, *(-code for code in _NINES), -88, -888, -8888)
_MISSING_LABEL = re.compile(r"(?i)#?n/?a|#n/d|<na>|nan|null|-9{2,}")
# Any name with one of these is that of a category. The others must make up the whole name.
_KINDS = {
    *("zip", "zipcode", "postcode", "postal", "type", "category", "kind", "ethnicity", "marital", "icd"),
    *("cep", "tipo", "categoria", "raca", "etnia", "cid", "cbo", "cnae", "ibge", "ddd"),
}
_CATEGORIES = {
    *("region", "state", "country", "county", "city", "district", "province", "race", "religion", "occupation", "job"),
    *("department", "dept", "branch", "store", "site", "brand", "species", "cultivar", "variety", "origin", "status"),
    *("regiao", "estado", "civil", "uf", "municipio", "cidade", "bairro", "distrito", "cor", "religiao", "ocupacao"),
    *("profissao", "departamento", "filial", "loja", "marca", "especie", "origem", "of", "de", "do", "da"),
}
# Beside these words, the category is only what is measured or counted.
_QUANTITIES = {
    *("count", "total", "number", "num", "no", "n", "sum", "mean", "avg", "rate", "size", "area", "population", "pop"),
    *("score", "intensity", "income", "tax", "sales", "mpg", "per", "pct", "percent", "index", "price", "visits"),
    *("numero", "qtd", "qtde", "soma", "media", "taxa", "populacao", "renda", "nota", "vendas", "por", "preco"),
}


def find_missing_codes(data: Dataset, profile: Profile) -> Iterator[Finding]:
    by_code: dict[str, list[int]] = defaultdict(list)
    is_number = data.kinds[Kind.NUMERIC][profile.positions]
    for ends, codes in ((profile.low, LOW_CODES), (profile.high, HIGH_CODES)):
        for k in np.flatnonzero(is_number & np.equal.outer(ends, codes).any(axis=-1)).tolist():
            if _stands_apart(data.column(j := int(profile.positions[k])), ends[k]):
                by_code[format_exact(ends[k])].append(j)
    numbers = set(by_code)
    for j in profile.positions[data.kinds[Kind.NOMINAL][profile.positions]].tolist():
        if len(labels := data.attributes[j].labels) > 1:
            for label in filter(_MISSING_LABEL.fullmatch, labels):
                by_code[label].append(j)
    if not by_code:
        return
    places = [
        Message(
            "{code} in {names}",
            code=numeral(code) if code in numbers else quote_briefly(code),
            names=quote_names([data.attributes[j].name for j in positions], 3),
        )
        for code, positions in by_code.items()
    ]
    text = Message(
        "{places} looks like a code for a missing value, but is taken as it stands.",
        "{places} look like codes for a missing value, but are taken as they stand.",
        places=list_briefly(places, "; "),
        count=len(places),
    )
    whole = Remedy.of_filters(Message("Make missing"), *(_blank(data, *each) for each in by_code.items()))
    parts = (
        Remedy.of_filters(
            Message("Make {code} missing in {name}", code=code, name=quote_briefly(data.attributes[j].name)),
            _blank(data, code, [j]),
        )
        for code, positions in by_code.items()
        for j in positions
    )
    names = tuple(data.attributes[j].name for j in sorted(set().union(*by_code.values())))
    yield Finding(Topic.MISSING_CODES, text, names, offer(whole, parts))


def find_coded_numbers(data: Dataset, profile: Profile) -> Iterator[Finding]:
    def relabel(label: str, positions: list[int]) -> Remedy:
        return Remedy.of_filters(label, ["NumericToNominal", "-R", write_attributes(data, positions)])

    # With two values it makes no difference.
    could_be = data.kinds[Kind.NUMERIC][profile.positions] & (profile.low >= 0) & (profile.high >= profile.low + 2)
    # An input with a role is one that the user chose to learn from as it is.
    near_an_end = {*list_candidates(data), data.class_index} - set(map(data.index, data.roles.assigned))
    found = [j for j in profile.positions[could_be].tolist() if j in near_an_end and _holds_codes(data, j)]
    if names := tuple(data.attributes[j].name for j in found):
        text = Message(
            "{names} seems to hold codes, but is taken for a quantity.",
            "{names} seem to hold codes, but are taken for quantities.",
            names=quote_names(names),
            count=len(names),
        )
        parts = (
            relabel(Message("Make {name} nominal", name=quote_briefly(name)), [j])
            for name, j in zip(names, found, strict=True)
        )
        yield Finding(Topic.CODES, text, names, offer(relabel(Message("Make nominal"), found), parts))


def _blank(data: Dataset, code: str, positions: list[int]) -> list[str]:
    return ["ReplaceValue", "-R", write_attributes(data, positions), "-F", code]


def _stands_apart(values: Floats, code: float) -> bool:
    """Whether a column's lowest or highest value is too far from the others to be one of them."""
    for part in (values[:SAMPLE_ROWS], values):
        rest = part[(part != code) & (part == part)]
        if len(rest) and not _leaves_gap(rest, code):
            return False
    count = len(values) - len(rest) - np.count_nonzero(values != values)
    if len(rest) < 4 or rest.min() == rest.max():
        return False
    # One large outlier, or a few nines among small counts, may be real.
    return bool(count >= max(3, len(values) / 100) if code == 9 else count >= 2 or abs(code) >= 999 or code <= -99)


def _leaves_gap(rest: Floats, code: float) -> bool:
    low, high = rest.min(), rest.max()
    if code == -1:
        # Beside a 0 it may be the next step of a scale.
        return bool(low > 0 and high > 1)
    if code < 0:
        return bool(low >= 0 or low - code > high - low)
    if code == 9:
        return bool(high <= 5 and (np.rint(rest) == rest).all())
    return bool(code - high > (high - low) / 2)


def _holds_codes(data: Dataset, j: int) -> bool:
    name = data.attributes[j].name
    words = split_words(name)
    if len(data) < MIN_ROWS or names_measurement(name):
        return False
    is_category = bool(words & _KINDS or (words and words <= _CATEGORIES))
    is_named = (names_identifier(name) or is_category) and not words & _QUANTITIES
    if not (is_named or j == data.class_index):
        return False
    codes = read_codes(data.select([j]).take(sample_rows(len(data), SAMPLE_ROWS)), 0)
    if codes is None or (distinct := count_distinct(codes)) < 3 or distinct > NEARLY_ONE_A_ROW * len(codes):
        return False
    is_short_list = distinct <= MAX_CODED_CLASSES and codes.min() <= 1 and np.ptp(codes) == distinct - 1
    return bool(is_named or (is_short_list and not words & _QUANTITIES)) and read_codes(data, j) is not None
