"""One language's messages.

Fluent takes some tens of microseconds for a message. So it makes each wording once, with blanks for the names.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from roadstar.languages.tags import FOLDER, catalogues_for

_REMEMBERED = 4096
_NO_NAME = "none"
_FIRST_BLANK = 0xE000  # Characters for private use, which no catalogue has.


class Phrase(NamedTuple):
    """A message, and the variables by which it may choose its words. `en.ftl` lists their values."""

    message: str
    direction: str = "straight"
    way: str = "none"
    number: float = 0
    unit: str = "none"


class Names(NamedTuple):
    """The variables that go into a message as they are."""

    road: str = ""
    destination: str = ""
    exit_number: str = ""
    junction: str = ""
    stop: str = ""
    clause: str = ""
    next: str = ""


class Catalogue:
    def __init__(self, names: list[str]) -> None:
        from fluent.runtime import FluentBundle, FluentResource  # Most requests need no words, nor the time for this.

        self._locale = names[0].replace("-", "_")
        self._bundle = FluentBundle(names, use_isolating=False)
        for name in names:
            self._bundle.add_resource(FluentResource((FOLDER / f"{name}.ftl").read_text(encoding="utf-8")))
        self._wording = lru_cache(_REMEMBERED)(self._new_wording)
        self.listed = lru_cache(_REMEMBERED)(self._listed)
        self._opening, self._closing = self.say(Phrase("sentence"), Names(clause="\0")).split("\0")

    def say(self, phrase: Phrase, names: Names) -> str:
        return self._wording(phrase, *map(bool, names)).format(*names)

    def sentence(self, clause: str) -> str:
        text = f"{self._opening}{clause}{self._closing}"
        return with_one_stop(text[:1].upper() + text[1:])

    def _listed(self, text: str, limit: int) -> str:
        """The first items of a list with semicolons, as a person would read them. Signs write "MA-Nord;-Süd"."""
        from babel.lists import format_list

        items = dict.fromkeys(filter(None, (item.strip().removeprefix("-") for item in text.split(";"))))
        return format_list([*items][:limit], locale=self._locale)

    def _new_wording(self, phrase: Phrase, *are_given: bool) -> str:
        """A format string, with a position for each of the names."""
        blanks = [chr(_FIRST_BLANK + place) for place in range(len(Names._fields))]
        variables = phrase._asdict()
        for field, blank, is_given in zip(Names._fields, blanks, are_given, strict=True):
            variables[field] = blank if is_given else _NO_NAME
        pattern = self._bundle.get_message(phrase.message).value
        assert pattern
        text, errors = self._bundle.format_pattern(pattern, variables)
        if errors:
            raise errors[0]
        words = " ".join(filter(None, str(text).split(" "))).replace(" ,", ",")  # Parts that are empty leave spaces.
        escapes = {ord("{"): "{{", ord("}"): "}}"}
        return words.translate(escapes | {ord(blank): f"{{{place}}}" for place, blank in enumerate(blanks)})


def with_one_stop(sentence: str) -> str:
    """Its last name may end in one of its own."""
    return sentence[:-1] if sentence.endswith("..") else sentence


@lru_cache(_REMEMBERED)
def catalogue_for(tag: str) -> Catalogue:
    return _catalogue(*catalogues_for(tag))


@cache
def _catalogue(*names: str) -> Catalogue:
    return Catalogue([*names])
