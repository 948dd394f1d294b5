"""The user's language, and the way numbers and dates are written where they live.

Both are English until `use_locale` is called, as the windows and the command line do when they start.
"""

import gettext
import locale
import os
import re
import warnings
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

DOMAIN = "saracura"
ENGLISH = "en_US"
_DATE = re.compile(r"((?!0000)\d{4}-\d\d-\d\d)(.*)")


@dataclass(frozen=True)
class Locale:
    formats: str = ENGLISH
    """The name of the locale whose numbers and dates are used, such as pt_BR."""
    catalogue: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)

    @property
    def language(self) -> str:
        """The catalogue's language as web pages name it, such as pt-BR."""
        return self.catalogue.info().get("language", "en").replace("_", "-")

    @property
    def decimal_mark(self) -> str:
        return self.write_numeral(".")

    def write_numeral(self, text: str) -> str:
        """A number that is written the English way, 1,200.5, with this locale's marks instead."""
        return text.translate(self._marks)

    def write_date(self, text: str) -> str:
        """A date that is written as 2024-12-31, in this locale's order instead. Any time after it stays."""
        found = _DATE.fullmatch(text)
        if self.formats == ENGLISH or not found:
            return text
        from babel.dates import format_date

        # The short form may have a year of two digits, which loses the century.
        pattern = re.sub("y+", "yyyy", self._conventions.date_formats["short"].pattern)
        return format_date(date.fromisoformat(found[1]), pattern, self._conventions) + found[2]

    @cached_property
    def _marks(self) -> dict[int, str]:
        # Babel takes as long to load as a short command takes to work.
        if self.formats == ENGLISH:
            return {}
        from babel.numbers import get_decimal_symbol, get_group_symbol

        return {ord("."): get_decimal_symbol(self._conventions), ord(","): get_group_symbol(self._conventions)}

    @cached_property
    def _conventions(self) -> Any:
        import babel

        try:
            return babel.Locale.parse(self.formats)
        except (ValueError, babel.UnknownLocaleError):
            return babel.Locale.parse(ENGLISH)


_current = Locale()


def current_locale() -> Locale:
    return _current


def use_locale(chosen: Locale) -> None:
    """Show every message in this locale from now on."""
    global _current
    _current = chosen


def find_system_locale(catalogues: Path) -> Locale:
    """The locale that the environment or else the system names, with its catalogue if this folder has one."""
    languages = _read_setting("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG") or [_ask_system()]
    formats = _read_setting("LC_ALL", "LC_NUMERIC", "LANG") or languages
    return Locale(formats[0], gettext.translation(DOMAIN, catalogues, languages, fallback=True))


def _read_setting(*variables: str) -> list[str]:
    """The locales that the first of these variables to be set names, best first: `pt_BR.UTF-8:en` is pt_BR and en."""
    setting = next(filter(None, map(os.environ.get, variables)), "")
    names = (each.partition(".")[0] for each in setting.split(":"))
    return [name for name in names if name not in ("", "C", "POSIX")]


def _ask_system() -> str:
    # Some versions of Python deprecate this call, but no other gives Windows' language by its standard name.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return locale.getdefaultlocale(())[0] or ENGLISH
