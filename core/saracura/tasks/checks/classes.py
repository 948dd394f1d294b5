"""What the user is likely to want predicted, in a file that does not say."""

import numpy as np

from saracura.data import Dataset, Kind, Role
from saracura.data.positive import EVENT_WORDS
from saracura.formats import Reading
from saracura.history.names import split_words
from saracura.history.role_finding import is_free_text, list_candidates
from saracura.tasks.checks.profile import sample_rows

SAMPLE_ROWS = 1000
MAX_CLASSES = 20
_CLASS_WORDS = {"class", "target", "label", "outcome", "y", "classe", "alvo", "rotulo", "desfecho"}
_OUTCOMES = {
    *("survived", "survival", "died", "death", "dead", "alive", "lived", "diagnosis", "disease", "ill", "stroke"),
    *("churn", "churned", "exited", "attrition", "default", "fraud", "spam", "approved", "admitted", "passed"),
    *("result", "response", "species", "variety", "quality", "price", "sales", "charges", "purchased", "bought"),
    *("sobreviveu", "sobrevivente", "obito", "morte", "morreu", "diagnostico", "doenca", "doente", "avc", "evasao"),
    *("evadiu", "cancelou", "inadimplente", "fraude", "aprovado", "aprovada", "reprovado", "resultado", "resposta"),
    *("especie", "variedade", "qualidade", "preco", "vendas", "comprou", "situacao", "status"),
}
_BACKGROUND = {"sex", "gender", "age", "year", "month", "day", "sexo", "genero", "idade", "ano", "mes", "dia"}


def declares_class(reading: Reading) -> bool:
    """Whether a file's last attribute is its class by convention, as in ARFF, or it has nothing to predict."""
    is_parquet = reading.path is not None and reading.path.suffix.lower() == ".parquet"
    return bool(reading.options.baskets) or (reading.options.header_row is None and not is_parquet)


def suggest_classes(data: Dataset, count: int = 3) -> list[str]:
    """The attributes that are likeliest to be the class, the likeliest first."""
    rows = sample_rows(len(data), SAMPLE_ROWS)
    scores = {j: score for j in list_candidates(data) if (score := _score(data, j, rows)) is not None}
    return [data.attributes[j].name for j in sorted(scores, key=lambda j: (-scores[j], -j))[:count]]


def _score(data: Dataset, j: int, rows: np.ndarray) -> float | None:
    attribute = data.attributes[j]
    given = data.roles.assigned.get(attribute.name)
    if attribute.kind in (Kind.STRING, Kind.DATE) or (given and given.role is not Role.INPUT) or is_free_text(data, j):
        return None
    cells = data.cells(j, rows)
    known = cells[~attribute.missing(cells)]
    if not len(known) or ((distinct := len(np.unique(known))) < 2 and len(rows) == len(data)):
        return None
    words = split_words(attribute.name)
    is_event = distinct <= 2 and any(str(attribute.text(each)).casefold() in EVENT_WORDS for each in np.unique(known))
    by_name = 6 * bool(words and words <= _CLASS_WORDS) or 4 * bool(words & (_OUTCOMES | _CLASS_WORDS - {"y"}))
    by_values = (1 if distinct <= MAX_CLASSES else -3) if attribute.is_nominal else 1 if distinct <= 2 else 0
    by_place = 2.5 * (j == len(data.attributes) - 1) + 0.75 * (j == 0)
    return by_name + by_values + by_place + is_event - 2 * bool(words & _BACKGROUND) - 2 * (len(known) < len(cells) / 2)
