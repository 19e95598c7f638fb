import re
from itertools import product

import pytest
from fluent.syntax import FluentParser, ast
from fluent.syntax.visitor import Visitor

from roadstar import InvalidRequestError
from roadstar.languages.catalogue import Names, Phrase, catalogue_for
from roadstar.languages.tags import FOLDER, catalogue_names, catalogues_for
from tests.support.directions import CROSS, named, said
from tests.support.trips import town_points

TRANSLATIONS = [name for name in catalogue_names() if not name.startswith("en")]
NAMES = Names(*(f"<{field}>" for field in Names._fields))
TURNS = ["straight", "left", "right", "slight-left", "slight-right", "sharp-left", "sharp-right", "uturn"]
SIDES = ["left", "right"]
COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
DIRECTIONS = {
    **dict.fromkeys(["turn", "turn-to-stay", "end-of-road", "stairs", "escalator", "lift", "crossing"], TURNS),
    **dict.fromkeys(["depart", "depart-turning-round", "leave-ferry"], COMPASS),
    **dict.fromkeys(["fork", "fork-to-stay", "roundabout-on-foot"], SIDES),
    **dict.fromkeys(["on-ramp", "off-ramp", "arrive", "arrived", "arrive-ahead", "then-arrive"], ("straight", *SIDES)),
}


class References(Visitor):
    def __init__(self, resource):
        self.names = set()
        self.visit(resource)

    def visit_MessageReference(self, node):  # noqa: N802
        self.names.add(node.id.name)


def parsed(name):
    return FluentParser().parse((FOLDER / f"{name}.ftl").read_text(encoding="utf-8"))


def messages_in(name):
    return {entry.id.name for entry in parsed(name).body if isinstance(entry, ast.Message)}


# The others are parts of these, and each language has its own.
MESSAGES = sorted(messages_in("en") - References(parsed("en")).names)


def test_the_seven_languages_are_there():
    assert {"en", "fr", "de", "es", "it", "pt", "nl"} <= set(catalogue_names())


@pytest.mark.parametrize("name", catalogue_names())
def test_a_catalogue_parses_and_lacks_no_message(name):
    assert not [entry.content for entry in parsed(name).body if isinstance(entry, ast.Junk)]
    has = set().union(*map(messages_in, catalogues_for(name)))
    assert has >= {*MESSAGES, *References(parsed(name)).names}


@pytest.mark.parametrize("name", TRANSLATIONS)
@pytest.mark.parametrize("message", MESSAGES)
def test_a_translation_tells_all_that_english_does(name, message):
    ours, english = catalogue_for(name), catalogue_for("en")
    directions = DIRECTIONS.get(message, ["straight"])
    phrases = [Phrase(message, direction, "named", 2, "metre") for direction in directions]
    texts = [ours.say(phrase, NAMES) for phrase in phrases]
    assert len(set(texts)) == len(directions)
    for phrase, text in zip(phrases, texts, strict=True):
        assert sorted(re.findall("<.*?>", text)) == sorted(re.findall("<.*?>", english.say(phrase, NAMES)))


@pytest.mark.parametrize("name", catalogue_names())
def test_exits_distances_and_stairs_each_have_words_of_their_own(name):
    phrases = [Phrase("roundabout", number=number) for number in range(1, 14)]
    phrases += [Phrase("stairs", way=way) for way in ("up", "down", "none")]
    distances = [*product([1, 1.5, 2], ["kilometre", "mile"]), *product([50], ["metre", "foot", "yard"])]
    distances += product([0.25, 0.5, 0.75], ["mile"])
    for message, (number, unit) in product(["ahead", "carry-on", "arrive-ahead"], distances):
        phrases.append(Phrase(message, number=number, unit=unit))
    assert len({catalogue_for(name).say(phrase, Names(clause="go")) for phrase in phrases}) == len(phrases)


@pytest.mark.parametrize(
    ("name", "number", "words"),
    [
        ("en", 1, "in 1 kilometre, …"),
        ("en", 1.5, "in 1.5 kilometres, …"),
        ("fr", 1.5, "dans 1,5 kilomètre, …"),
        ("fr", 2, "dans 2 kilomètres, …"),
        ("de", 1, "in einem Kilometer …"),
        ("de", 1.5, "in 1,5 Kilometern …"),
        ("pt", 1.5, "daqui a 1,5 quilómetros, …"),
        ("nl", 2, "over 2 kilometer …"),
    ],
)
def test_plurals_and_decimals(name, number, words):
    assert catalogue_for(name).say(Phrase("ahead", number=number, unit="kilometre"), Names(clause="…")) == words


@pytest.mark.parametrize("name", catalogue_names())
def test_directions_are_whole_sentences(town, name):
    for profile in ("car", "bike", "foot"):
        legs = town.route(town_points(12), profile=profile, language=name, voice_instructions=True).legs
        steps = [step for leg in legs for step in leg.steps]
        texts = [step.instruction for step in steps] + [each.text for step in steps for each in step.voice_instructions]
        assert [text for text in texts if re.search(r"^[a-z]|[^.]$|\bnone\b|  | [,.]|,,|[{}$]|\(\)", text)] == []


@pytest.mark.parametrize("tag", ["de", "DE", "de-AT", "de_CH", "de-Latn-DE", "de-DE-u-co-phonebk"])
def test_a_tag_finds_its_language_as_phones_write_it(draw, tag):
    town = draw(CROSS, named(wxe="Ring", nxs="Allee"))
    assert said(town, "w", "n", language=tag) == ["Links auf Allee abbiegen."]


@pytest.mark.parametrize(
    ("tag", "words"), [("sv", "no directions in sv. Choose from de, en"), ("../en", "a language tag")]
)
def test_an_unknown_language_is_refused(town, tag, words):
    with pytest.raises(InvalidRequestError, match=words):
        town.route(town_points(2), language=tag)
