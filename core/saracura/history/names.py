"""What an attribute's name says about it, in English and in Portuguese."""

import re
import unicodedata

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|#")
_FILLERS = {"a", "da", "de", "do", "of", "the", "sample"}
# Any name with one of these is that of an identifier.
_IDENTIFIERS = {
    *("id", "uid", "uuid", "guid", "identifier", "identificador", "identificacao", "code", "cod", "codigo", "serial"),
    *("cpf", "cnpj", "rg", "nis", "cns", "ssn", "mrn", "isbn", "matricula", "prontuario", "protocolo", "inscricao"),
    *("phone", "telephone", "telefone", "celular", "rowid", "rownames", "rowname"),
}
# These may also be counts or measurements, so they make an identifier only beside what is numbered.
_NUMBERS = {"#", "no", "nr", "nro", "num", "number", "numero", "index", "idx", "indice", "key", "chave", "seq"}
_ROWS = {
    *("case", "instance", "obs", "observation", "record", "row", "entry", "order", "invoice", "ticket", "transaction"),
    *("caso", "observacao", "registro", "linha", "amostra", "ordem", "pedido", "ficha", "names", "name"),
}
# The first of these name a subject by themselves. The others could also be a kind, a count or a measurement.
_SUBJECTS = {
    *("patient", "pat", "pt", "subject", "subj", "participant", "respondent", "individual", "volunteer", "person"),
    *("student", "pupil", "customer", "client", "user", "employee", "worker", "player", "athlete", "household"),
    *("donor", "speaker", "mouse", "rat", "cow", "pig", "dog", "chick", "ssn", "mrn"),
    *("paciente", "pac", "sujeito", "participante", "respondente", "individuo", "voluntario", "pessoa", "aluno"),
    *("estudante", "cliente", "usuario", "funcionario", "jogador", "atleta", "domicilio", "doador", "entrevistado"),
    *("rato", "vaca", "cpf", "nis", "cns", "matricula", "prontuario"),
}
_POSSIBLE_SUBJECTS = {
    *("member", "child", "mother", "family", "driver", "animal", "plant", "tree", "account", "case"),
    *("crianca", "mae", "familia", "motorista", "planta", "arvore", "conta", "candidato", "caso"),
}
_MEASUREMENTS = {
    *("dose", "dosage", "age", "time", "t", "x", "n", "day", "week", "month", "year", "quarter", "period", "hour"),
    *("minute", "min", "second", "step", "trial", "cycle", "generation", "rank", "size", "depth", "distance", "level"),
    *("temperature", "temp", "concentration", "conc", "length", "height", "weight", "position", "count", "epoch"),
    *("idade", "tempo", "dia", "semana", "mes", "meses", "ano", "trimestre", "periodo", "hora", "minuto", "segundo"),
    *("ciclo", "geracao", "tamanho", "profundidade", "distancia", "nivel", "temperatura", "concentracao", "posicao"),
    *("comprimento", "altura", "peso", "quantidade"),
}
# What programs call a column of row numbers that has no heading.
_HEADLESS = ({"column", "1"}, {"unnamed", "0"}, {"sample"})


def split_words(name: str) -> set[str]:
    """The words of a name, in lower case and without accents. `patientid` is two of them."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = set()
    for word in map(str.lower, _WORD.findall(plain)):
        stems = (word.removesuffix("id"), word.removeprefix("id"), word.removeprefix("cod"))
        stem = next((each for each in stems if each != word and each in _SUBJECTS | _POSSIBLE_SUBJECTS | _ROWS), "")
        words |= {stem, "id"} if stem else {word}
    return words


def names_identifier(name: str) -> bool:
    words = split_words(name)
    if words & _IDENTIFIERS or words in _HEADLESS:
        return True
    known = _NUMBERS | _ROWS | _SUBJECTS | (_POSSIBLE_SUBJECTS if words & _NUMBERS else set())
    return bool(words - _FILLERS) and words - _FILLERS <= known


def names_subject(name: str) -> bool:
    """Whether a name is that of the identifier of someone or something that may be measured several times."""
    words = split_words(name) - _FILLERS
    marks = words & (_IDENTIFIERS | _NUMBERS | {"name", "nome"})
    if subjects := words - marks:
        return subjects <= (_SUBJECTS | _POSSIBLE_SUBJECTS if marks else _SUBJECTS)
    return bool(marks & (_SUBJECTS | {"id", "uid"}))


def names_measurement(name: str) -> bool:
    return any(word.removesuffix("s") in _MEASUREMENTS or word in _MEASUREMENTS for word in split_words(name))
