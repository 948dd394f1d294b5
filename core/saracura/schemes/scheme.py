"""The base of every algorithm."""

import inspect
from abc import ABC
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self, cast

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, declared, join_messages
from saracura.runtime.phrases import list_either
from saracura.schemes import option_strings, registry
from saracura.schemes.capabilities import Handles, check
from saracura.schemes.options import Field, fields_of


@dataclass(frozen=True)
class Scheme(ABC):
    """An algorithm with its options set. Its annotated fields are its options, and its docstring is its help."""

    name: ClassVar[str]
    """The name in option strings: that of the class, unless the class says otherwise."""
    family: ClassVar[str] = "scheme"
    noun: ClassVar[str] = Message("a scheme")
    """The family as a sentence names it."""
    group: ClassVar[str] = "other"
    """The heading in the chooser, such as "trees". Weka's schemes use the name of their package there."""
    handles: ClassVar[Handles] = Handles.ANY_INPUT
    weka_fixed: ClassVar[Mapping[str, str]] = {}
    """Weka's options that are taken only at their default, by flag."""
    weka_ignored: ClassVar[Mapping[str, bool]] = {}
    """Weka's options that cannot change the result, and whether a value follows each."""

    def __init_subclass__(cls) -> None:
        cls.name = cls.__dict__.get("name", cls.__name__)
        if "family" in vars(cls):
            registry.FAMILIES[cls.family] = cls
        # Base classes are listed too, and `_loaded` passes over the abstract ones.
        registry.SCHEMES[cls.family, cls.name] = cls

    def __post_init__(self) -> None:
        for field in self.fields():
            object.__setattr__(self, field.name, field.convert(getattr(self, field.name)))
        # Files store a scheme as its option string, so that must read back.
        if any(field.option.trailing for field in self.fields()):
            option_strings.check_depth(self.name, self.words())

    def __str__(self) -> str:
        return option_strings.join(self.words())

    def words(self) -> list[str]:
        """The scheme's option string, word by word."""
        return [self.name, *option_strings.write(self.fields(), self)]

    def short_title(self) -> str:
        """The scheme's name, with the options that are not at their defaults."""
        parts: list[str] = [self.name]
        for field in self.fields():
            if (value := getattr(self, field.name)) == field.default:
                continue
            if field.is_scheme:
                parts += (each.short_title() for each in (value if field.repeated else [value]))
            elif field.type is bool:
                parts.append(field.label if value else Message("no {option}", option=declared(field.label.lower())))
            else:
                # A label such as "Complexity (C)" ends in its symbol.
                symbol = field.label.rpartition("(")[2].removesuffix(")")
                name = field.label if symbol == field.label else symbol
                parts.append(Message("{name} = {value}", name=name, value=declared(value) if field.choices else value))
        return join_messages(parts, " · ")

    def check(self, data: Dataset) -> None:
        """Raise, with the reason and any cure, if the scheme cannot take this data.

        Windows call this: keep it quick.
        """
        self.check_options()
        check(self.name, self.handles, data)

    def check_options(self) -> None:
        """Raise if an option of this scheme, or of one inside it, is past its limit."""
        for field in self.fields():
            field.check_limit(getattr(self, field.name))

    @classmethod
    def fields(cls) -> tuple[Field, ...]:
        return fields_of(cls)

    @classmethod
    def help(cls) -> Message:
        return join_messages(read_paragraphs(cls), "\n\n")

    @classmethod
    def summary(cls) -> Message:
        """The first paragraph of the scheme's help."""
        return read_paragraphs(cls)[0]

    @classmethod
    def available(cls) -> list[type[Self]]:
        """Every scheme of this family."""
        registry.load_all()
        return sorted(cls._loaded(), key=lambda scheme: (scheme.family, scheme.group, scheme.name.lower()))

    @classmethod
    def named(cls, name: str) -> type[Self]:
        """The scheme of this family with this name, in any letter case, with or without Weka's package."""
        *package, last = name.lower().split(".")
        registry.load_likely(last)
        # Weka has two filters of some names, and only the package tells them apart.
        wanted = [f"supervised.{last}", last] if "supervised" in package else [last]
        for candidates in (cls._loaded, cls.available):
            # A filter and an evaluator may share a name too. The package then says which is meant.
            ranked = sorted(candidates(), key=lambda each: (f"{each.family}s" in package, each.family != "filter"))
            names = {scheme.name.lower(): scheme for scheme in ranked}
            if found := next((names[each] for each in wanted if each in names), None):
                return found
        from difflib import get_close_matches

        if other := next((each for each in Scheme.available() if each.name.lower() == last), None):
            hint = Message("{name} is {noun}.", name=other.name, noun=other.noun)
        elif close := [names[each].name for each in get_close_matches(last, names)]:
            hint = Message("Did you mean {names}?", names=list_either(close))
        else:
            hint = Message("`saracura schemes` lists them all.")
        raise SaracuraError(
            Message("There is no {family} named '{name}'. {hint}", family=declared(cls.family), name=name, hint=hint)
        )

    @staticmethod
    def find_family(family: str) -> "type[Scheme]":
        """The base class of the family with this name."""
        if family not in registry.FAMILIES:
            registry.load_all()
        if family not in registry.FAMILIES:
            raise SaracuraError(Message("There is no family of schemes named '{family}'.", family=family))
        return cast(type[Scheme], registry.FAMILIES[family])

    @classmethod
    def of(cls, given: Self | str) -> Self:
        """Convert an argument to a scheme of this family. It may be a scheme, an option string or a scheme's class."""
        if isinstance(given, str):
            return cls.parse(given)
        scheme = given() if isinstance(given, type) and issubclass(given, Scheme) else given
        if not isinstance(scheme, cls):
            if isinstance(scheme, Scheme):
                raise SaracuraError(
                    Message(
                        "This needs {wanted}, and {scheme} is {found}.",
                        wanted=cls.noun,
                        scheme=scheme.name,
                        found=scheme.noun,
                    )
                )
            raise SaracuraError(
                Message(
                    "This needs {wanted}, and was given the type {type}.", wanted=cls.noun, type=type(scheme).__name__
                )
            )
        return scheme

    @classmethod
    def parse(cls, text: str) -> Self:
        """The scheme that an option string describes."""
        words = option_strings.split(text)
        if not words:
            raise SaracuraError(Message("Name {noun}.", noun=cls.noun))
        scheme = cls.named(words[0])
        fixed, ignored = scheme.weka_fixed, scheme.weka_ignored
        return scheme(**option_strings.read(scheme.name, scheme.fields(), words[1:], fixed, ignored))

    @classmethod
    def _loaded(cls) -> list[type[Self]]:
        return [
            each
            for each in list(registry.SCHEMES.values())
            if issubclass(each, cls) and not inspect.isabstract(each) and not each.__name__.startswith("_")
        ]


def read_paragraphs(documented: type) -> list[Message]:
    """The paragraphs of a class's docstring, each as one line."""
    return [declared(" ".join(each.split())) for each in inspect.cleandoc(documented.__doc__ or "").split("\n\n")]
