"""What to say at each step: its phrase, with the names that go into it."""

from typing import NamedTuple

from roadstar.api.results import Step
from roadstar.guidance.cues import Cue
from roadstar.guidance.phrases import clause_with_blanks, gist_of, sentence_with_blanks
from roadstar.guidance.roads import MOTORWAY_CLASS, TRUNK
from roadstar.languages.catalogue import Catalogue, Names, Phrase, with_one_stop
from roadstar.query.graph import QueryGraph

_MAX_REFS, _MAX_DESTINATIONS = 2, 3


class Words(NamedTuple):
    """Of one step."""

    clause: str
    way: str
    names: Names


class Wording:
    def __init__(self, graph: QueryGraph, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._read_text = graph.read_text

    def instruction(self, step: Step, cue: Cue) -> str:
        names = self._names(step, cue)
        return with_one_stop(sentence_with_blanks(self.catalogue, gist_of(cue), *map(bool, names)).format(*names))

    def of_manoeuvre(self, step: Step, cue: Cue) -> Words:
        names = self._names(step, cue)
        clause, way = clause_with_blanks(self.catalogue, gist_of(cue), *map(bool, names))
        return Words(clause.format(*names), way, Names(*names))

    def of_arrival(self, step: Step, stop: int | None) -> Words:
        """`stop` counts from 1. The end of a route has no number."""
        names = Names(stop=str(stop or ""))
        return Words(self.catalogue.say(arrival_phrase("arrive", step), names), "none", names)

    def _names(self, step: Step, cue: Cue) -> tuple[str, ...]:
        """The first of the `Names`."""
        if cue.feature:
            return (self._landmark(cue),)
        road = self._label(step.name, step.ref, prefers_ref=cue.road_class == MOTORWAY_CLASS)
        if not (cue.is_signed or cue.landmark_name or cue.landmark_ref):
            return (road,)

        destination = self.catalogue.listed(self._read_text(cue.destination), _MAX_DESTINATIONS)
        signed_road = self._label("", step.destination_ref)
        if cue.landmark_name or cue.landmark_ref or not road:  # It is a ramp, and only the sign can be seen.
            road = signed_road
        elif not destination and signed_road != road and step.destination_ref != step.ref:
            destination = signed_road
        if not (road or destination):
            destination = self._landmark(cue)
        is_news = any(place.strip() not in destination for place in step.exit_name.split("/"))
        junction = step.roundabout_name or (step.exit_name if is_news else "")
        return road, destination, self.catalogue.listed(step.exit_number, _MAX_REFS), junction

    def _landmark(self, cue: Cue) -> str:
        name, ref = self._read_text(cue.landmark_name), self._read_text(cue.landmark_ref)
        return self._label(name, ref, prefers_ref=not cue.feature and cue.road_class <= TRUNK)

    def _label(self, name: str, ref: str, *, prefers_ref: bool = False) -> str:
        """A motorway is signed by its number, and a street by its name."""
        if not ref or (name and not (prefers_ref and ref[0].isalpha())):
            return self.catalogue.listed(name, 1) if ";" in name else " ".join(name.split())
        refs = self.catalogue.listed(ref, _MAX_REFS)
        return self.catalogue.say(Phrase("numbered-road"), Names(refs)) if refs.isdecimal() else refs


def arrival_phrase(message: str, arrival: Step) -> Phrase:
    return Phrase(message, arrival.maneuver.modifier or "straight")
