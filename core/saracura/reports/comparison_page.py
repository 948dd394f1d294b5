"""A comparison as one HTML page that needs no other file."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path

from saracura.comparison.analysis import Comparison
from saracura.comparison.classical import CAVEAT
from saracura.formats.saving import replacing
from saracura.reports import comparison as words
from saracura.reports.comparison_grid import grid_heading, grid_key
from saracura.reports.tables import as_html
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import Message, join_messages, tr, translate

Figures = Mapping[int | None, Iterable[tuple[str, bytes]]]
"""The caption and the SVG of each figure about one table or, under None, about all of them."""

STYLE = """
body { font: 11pt/1.45 Georgia, serif; max-width: 52em; margin: 2em auto; padding: 0 1em; color: #1c232e; }
h1, h2, h3 { font-family: sans-serif; } h2 { margin-top: 2em; }
table { border-collapse: collapse; border-block: 1.5px solid; font-size: 9.5pt; margin: 1em 0; }
th { border-bottom: 1px solid; } th, td { padding: 0.2em 0.7em; text-align: left; } .number { text-align: right; }
figure { display: inline-block; width: 49%; margin: 0.6em 0; vertical-align: top; break-inside: avoid; }
img { width: 100%; } figcaption { font-size: 9.5pt; padding-right: 1.5em; }
"""


def write_page(comparison: Comparison, figures: Figures, path: Path) -> None:
    head = (
        f'<!DOCTYPE html>\n<html lang="{current_locale().language}">\n<meta charset="utf-8">\n'
        f"<title>{escape(tr('Comparison'))}</title>\n<style>{STYLE}</style>"
    )
    with replacing(path) as temporary:
        temporary.write_text("\n".join([head, *_body(comparison, figures), "</html>\n"]), "utf-8")


def _body(comparison: Comparison, figures: Figures) -> Iterator[str]:
    experiment = comparison.experiment
    yield _element("h1", Message("Comparison of classifiers"))
    yield _list([*words.setup(comparison), *words.notes(comparison)])
    if grid := words.find_grid(comparison):
        yield _element("h2", grid_heading(grid)) + as_html(grid.to_table(), {})
        yield _element("p", join_messages(grid_key(grid)))
    for table, name in enumerate(experiment.tables):
        decimals = words.decimals(comparison, table)
        yield _element("h2", name)
        yield _list(words.verdicts(comparison, table))
        if not any(key[0] == table for key in comparison.means):
            continue
        yield _element("h3", experiment.measure(table).label)
        yield as_html(words.means_table(comparison, table), decimals)
        if len(pairs := words.pairs_table(comparison, table)):
            yield _element("h3", Message("Pairs")) + as_html(pairs, decimals)
        yield from _figures(figures[table])
        if len(tests := words.classical_table(comparison, table, "two-sided")):
            yield _element("h3", Message("Classical tests")) + _element("p", CAVEAT) + as_html(tests, {})
    if len(experiment.tables) > 1:
        yield _element("h2", Message("Over all tables")) + _element("p", words.ranking_verdict(comparison))
        yield as_html(words.wins_table(comparison), {})
        yield from _figures(figures[None])


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(translate(text))}</{tag}>"


def _list(lines: Iterable[str]) -> str:
    return "<ul>\n" + "".join(_element("li", line) + "\n" for line in lines) + "</ul>"


def _figures(figures: Iterable[tuple[str, bytes]]) -> Iterator[str]:
    for caption, svg in figures:
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        image = f'<img alt="{escape(translate(caption))}" src="{source}">'
        yield f"<figure>{image}{_element('figcaption', caption)}</figure>"
