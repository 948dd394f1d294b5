"""Which of Excel's number formats show percentages."""

import re
from collections.abc import Iterable, Mapping

_BUILT_IN = {9: "0%", 10: "0.00%", 67: "t0%", 68: "t0.00%"}
# Quoted and escaped text, padding, fill, colours and conditions.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]', re.DOTALL)


def find_percent_styles(formats: Iterable[int], codes: Mapping[int, str]) -> set[int]:
    """The indices of the styles that show percentages, from each style's format and the workbook's format codes."""
    percent = {number for number, code in {**_BUILT_IN, **codes}.items() if _is_percent(code)}
    return {index for index, number in enumerate(formats) if number in percent}


def _is_percent(code: str) -> bool:
    """The first section that shows a number decides, so that negative values get the scale of the others."""
    sections = _LITERAL.sub("", code).split(";")
    return "%" in next((each for each in sections if re.search("(?i)[0#?]|general", each)), "")
