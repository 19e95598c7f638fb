"""Steps in OSRM's shape, and what navigation apps read beside it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import orjson

from roadstar.api.results import Announcement, Banner, Lane, Leg, Step
from roadstar.core.xml import xml_text
from roadstar.guidance.step_table import TabledLeg
from roadstar.languages.catalogue import Names, Phrase, catalogue_for
from roadstar_service.rendering.osrm_steps import osrm_steps_json

Document = dict[str, Any]


def step_documents(leg: TabledLeg, options: dict[str, Any]) -> list[orjson.Fragment]:
    """Without words, one fragment holds all the steps of a table, with commas between them."""
    form, weight_per_second = options.get("geometries", "polyline"), weight_per_second_of(leg)
    written = [osrm_steps_json(table, form, weight_per_second) for table in leg.tables]
    if not leg.steps:
        return [orjson.Fragment(text[: first_byte[-1] - 1].tobytes()) for text, first_byte in written]
    texts = (
        text[start:stop].tobytes() for text, first_byte in written for start, stop in pairwise(first_byte.tolist())
    )
    return list(map(_with_words, texts, leg.steps, _navigation_documents(leg.steps, options["language"])))


def weight_per_second_of(leg: Leg) -> float:
    return leg.cost / leg.duration_s if leg.duration_s else 0.0


def _with_words(text: bytes, step: Step, navigation: Document) -> orjson.Fragment:
    instruction = orjson.dumps(step.instruction)
    rest = orjson.dumps(navigation).replace(b"{", b",", 1) if navigation else b"}"
    return orjson.Fragment(b'%b,"instruction":%b}%b' % (text.removesuffix(b"}},"), instruction, rest))


def _navigation_documents(steps: list[Step], language: str) -> Iterator[Document]:
    exit_label = catalogue_for(language).say(Phrase("exit-label"), Names())
    for number, step in enumerate(steps):
        document = {}
        if step.voice_instructions is not None:
            document["voiceInstructions"] = list(map(_voice_document, step.voice_instructions))
        if step.banner_instructions is not None:
            coming = steps[number + 1 : number + 3] or [step]
            banners = [_banner_document(banner, coming, exit_label) for banner in step.banner_instructions]
            document["bannerInstructions"] = banners
        yield document


def _voice_document(announcement: Announcement) -> Document:
    return {
        "distanceAlongGeometry": announcement.distance_m,
        "announcement": announcement.text,
        "ssmlAnnouncement": f"<speak>{xml_text(announcement.text)}</speak>",
    }


def _banner_document(banner: Banner, coming: list[Step], exit_label: str) -> Document:
    """`coming` has the step that it is about, and any after that."""
    step = coming[0]
    primary = _text_document(banner.text, step, banner.modifier)
    if step.exit_number:
        numbers = [{"type": "exit-number", "text": number} for number in step.exit_number.split(";")]
        primary["components"][:0] = [{"type": "exit", "text": exit_label}, *numbers]
    if banner.degrees is not None:
        primary["degrees"] = banner.degrees
    document = {"distanceAlongGeometry": banner.distance_m, "primary": primary}
    if banner.secondary_text:
        document["secondary"] = _text_document(banner.secondary_text, step, banner.modifier)
    if banner.lanes:
        document["sub"] = {"text": "", "components": list(map(_lane_component, banner.lanes))}
    elif banner.then:
        document["sub"] = _text_document(banner.then, coming[1], coming[1].maneuver.modifier or "straight")
    return document


def _text_document(text: str, step: Step, modifier: str) -> Document:
    return {
        "text": text,
        "type": step.maneuver.type,
        "modifier": modifier,
        "driving_side": step.driving_side,
        "components": [{"type": "text", "text": text}],
    }


def _lane_component(lane: Lane) -> Document:
    """An app has no picture of a lane without arrows."""
    directions = [indication.replace("none", "straight") for indication in lane.indications]
    return {"type": "lane", "text": "", "directions": directions, "active": lane.valid}
