"""Steps in OSRM's shape, and what navigation apps read beside it."""

from typing import Any

from roadstar.api.results import Announcement, Banner, Lane, Step
from roadstar.core.xml import xml_text
from roadstar.languages.catalogue import Names, Phrase, catalogue_for

Document = dict[str, Any]


def step_documents(steps: list[Step], weight_per_second: float, language: str) -> list[Document]:
    documents = [_step_document(step, weight_per_second) for step in steps]
    if steps[0].voice_instructions is not None:
        for document, step in zip(documents, steps, strict=True):
            document["voiceInstructions"] = list(map(_voice_document, step.voice_instructions or ()))
    if steps[0].banner_instructions is not None:
        exit_label = catalogue_for(language).say(Phrase("exit-label"), Names())
        for number, document in enumerate(documents):
            coming = steps[number + 1 : number + 3] or steps[-1:]
            banners = steps[number].banner_instructions or ()
            document["bannerInstructions"] = [_banner_document(banner, coming, exit_label) for banner in banners]
    return documents


def _step_document(step: Step, weight_per_second: float) -> Document:
    turn = step.maneuver
    maneuver: Document = {
        "type": turn.type,
        "location": turn.location,
        "bearing_before": turn.bearing_before,
        "bearing_after": turn.bearing_after,
    }
    if turn.modifier:
        maneuver["modifier"] = turn.modifier
    if turn.exit:
        maneuver["exit"] = turn.exit
    if step.instruction:
        maneuver["instruction"] = step.instruction
    document = {
        "maneuver": maneuver,
        "name": step.name,
        "mode": step.mode,
        "driving_side": step.driving_side,
        "weight": int(step.duration_s * weight_per_second * 100 + 0.5) / 100,
        "duration": step.duration_s,
        "distance": step.distance_m,
        "geometry": step.geometry,
        "intersections": step.intersections,
    }
    if step.ref:
        document["ref"] = step.ref
    if step.destination or step.destination_ref:
        document["destinations"] = ": ".join(filter(None, (step.destination_ref.replace(";", ", "), step.destination)))
    if step.exit_number:
        document["exits"] = step.exit_number
    if step.roundabout_name:
        document["rotary_name"] = step.roundabout_name
    return document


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
