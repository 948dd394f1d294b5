"""What a stored file says, in plain values, so that one release's answers can be held against a later one's."""

import saracura
from saracura.association.rule_table import RuleTable
from saracura.evaluation.result import Evaluation
from saracura.history.recipe import apply_transforms
from saracura.storage.projects import load_project
from saracura.tasks.anomalies import Anomalies
from saracura.tasks.clustering import Clustering


def read_answers(path):
    """Texts, and lists of numbers, by name."""
    if path.suffix == ".model":
        model = saracura.load_model(path)
        scores = model.predict(saracura.read(path.with_name("rows.arff"))).scores
        return {"text": model.describe(), "scores": scores.round(12).ravel().tolist()}
    project = load_project(path)
    document = project.document
    answers = {"steps": "\n".join(step.describe() for step, _ in document.history), "cursor": [document.cursor]}
    # Down to the source and then up again, so that each table is made from both of its neighbours.
    for turn, cursor in enumerate([*range(document.cursor, 0, -1), *range(len(document.history) + 1)]):
        answers[f"table {turn}"] = spell_table((document := document.at(cursor)).data)
    fitted_steps = document.recipe().fitted_steps
    if not any(fitted.step.replaces_rows for fitted in fitted_steps):
        answers["new rows"] = spell_table(apply_transforms(fitted_steps, document.source))
    for name, tab in project.tabs.items():
        for i, kept in enumerate(tab.results):
            answers |= {f"{name} {i} {key}": value for key, value in read_result(kept.result).items()}
            answers[f"{name} {i} line"] = "|".join([kept.title, kept.subtitle, kept.headline, kept.time, *kept.notes])
    return answers


def read_result(result):
    if isinstance(result, RuleTable):
        texts = [f"{result.rule_text(i)} {result.is_redundant[i]}" for i in range(len(result.rules))]
        return {"report": result.rules.describe(), "rules": "\n".join(texts)}
    answers = {"report": saracura.report(result)}
    if isinstance(result, Evaluation):
        answers["scores"] = result.model.scores(result.model.match_rows(result.rows)[0]).round(9).ravel().tolist()
    if isinstance(result, Clustering):
        answers["clusters"] = result.model.assign(result.data).tolist()
    if isinstance(result, Anomalies):
        answers["scores"] = result.model.score_samples(result.data).scores.round(9).tolist()
    return answers


def spell_table(data):
    def spell_cell(row, j):
        return f"{data.column(j)[row]:.9g}" if data.attributes[j].is_numeric else str(data.text(row, j))

    heads = [f"{each.name} {each.kind} {each.labels}" for each in data.attributes]
    rows = (
        f"{data.row_numbers[i]} {data.weights[i]:.9g} " + ",".join(spell_cell(i, j) for j in range(len(heads)))
        for i in range(len(data))
    )
    return "\n".join([f"{data.name} {data.comment} {data.class_index}", *heads, *rows])
