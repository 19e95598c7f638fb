"""What a navigation app shows and says along each step. Both are about the manoeuvre at its end."""

from typing import NamedTuple

from roadstar.api.queries import VoiceUnits
from roadstar.api.results import Announcement, Banner, Step
from roadstar.core.units import CM_PER_METRE
from roadstar.guidance.analysis import ARRIVE, DEPART, ENTER_ROUNDABOUT, EXIT_ROUNDABOUT, U_TURN
from roadstar.guidance.cues import MODIFIERS, Cue, direction_of
from roadstar.guidance.distances import Distance, round_distance
from roadstar.guidance.wording import Words, arrival_phrase
from roadstar.languages.catalogue import Catalogue, Names, Phrase

# Seconds before a manoeuvre: to act, to prepare for it, and on a fast road to expect it.
_ACT_S, _PREPARE_S, _EXPECT_S = 8, 28, 75
_LAST_MOMENT_S = 3
_MAX_ARRIVED_M = 30
_FAST_MPS = 20
_MIN_MPS = 1.4  # In a jam, a word is still needed some way before.
_MIN_DRIVING_MPS = 5
_SPEAKING_S = 7  # No announcement comes sooner after another.
_SOON_S = 12  # A step that is shorter is announced with the one before.
_LONG_S = 90  # A step that is longer starts by saying how long.
_CLEAR_OF_THE_TURN_S = 2


class Told(NamedTuple):
    step: Step
    cue: Cue
    words: Words


class _Approach(NamedTuple):
    """A step, and what comes at its end."""

    current: Told
    coming: Told
    soon_after: Told | None
    speed: float  # metres a second, near its end


def add_banners(leg: list[Told], catalogue: Catalogue) -> None:
    for approach in _approaches(leg):
        approach.current.step.banner_instructions = _banners(approach, catalogue)
    arrival = leg[-1]
    arrival.step.banner_instructions = [_banner(arrival, 0, catalogue)]


def add_announcements(leg: list[Told], catalogue: Catalogue, units: VoiceUnits) -> None:
    for approach in _approaches(leg):
        clauses = _announcements(approach, catalogue, units)
        spoken = [Announcement(round(metres, 2), catalogue.sentence(clause)) for metres, clause in clauses]
        approach.current.step.voice_instructions = spoken
    leg[-1].step.voice_instructions = []


def _approaches(leg: list[Told]) -> list[_Approach]:
    approaches = []
    for current, coming, later in zip(leg, leg[1:], [*leg[2:], None], strict=False):
        is_soon = later and later.cue.kind != EXIT_ROUNDABOUT and coming.step.distance_m < _SOON_S * _speed_to(later)
        approaches.append(_Approach(current, coming, later if is_soon else None, _speed_to(coming)))
    return approaches


def _speed_to(coming: Told) -> float:
    return max(
        coming.cue.approach_speed / CM_PER_METRE, _MIN_DRIVING_MPS if coming.step.mode == "driving" else _MIN_MPS
    )


def _banners(approach: _Approach, catalogue: Catalogue) -> list[Banner]:
    """Lanes and the manoeuvre after the next appear once it is time to prepare."""
    length_m, coming = approach.current.step.distance_m, approach.coming
    banner = _banner(coming, length_m, catalogue)
    if not (coming.step.lanes or approach.soon_after):
        return [banner]
    near = _banner(coming, min(round(_PREPARE_S * approach.speed, 2), length_m), catalogue)
    near.lanes = coming.step.lanes
    near.then = _headline(approach.soon_after, catalogue) if approach.soon_after else ""
    return [banner, near] if near.distance_m < length_m else [near]


def _banner(told: Told, distance_m: float, catalogue: Catalogue) -> Banner:
    step, cue, (_, _, names) = told
    banner = Banner(distance_m, _headline(told, catalogue), step.maneuver.modifier or "straight")
    banner.secondary_text = names.destination if names.road else ""
    if cue.kind == ENTER_ROUNDABOUT:
        banner.modifier = MODIFIERS[direction_of(cue.angle)]
        turned = cue.angle if step.driving_side == "left" else -cue.angle
        banner.degrees = 2 * U_TURN - 1 if cue.angle == U_TURN else U_TURN + turned
    return banner


def _headline(told: Told, catalogue: Catalogue) -> str:
    """Beside its arrow, the name is enough."""
    clause, _, names = told.words
    is_plain = not told.cue.feature and told.cue.mode_before == told.cue.mode
    return (is_plain and (names.road or names.destination)) or catalogue.sentence(clause).removesuffix(".")


def _announcements(approach: _Approach, catalogue: Catalogue, units: VoiceUnits) -> list[tuple[float, str]]:
    """From the furthest to the nearest, each with the distance that is still to go."""
    current, coming, _, speed = approach
    length_m, gap_m = current.step.distance_m, _SPEAKING_S * speed
    act_m = _metres_to_act(coming.cue, speed)
    if coming.cue.kind == ARRIVE and current.cue.kind == DEPART and not length_m:
        return [(0.0, _now(approach, catalogue))]
    if current.cue.kind == DEPART and length_m < act_m + gap_m:
        opening = _followed_by(current.words.clause, coming, catalogue)
        is_brief = coming.cue.kind != ARRIVE or length_m < act_m + _LAST_MOMENT_S * speed
        return [(length_m, opening)] if is_brief else [(length_m, opening), (act_m, _now(approach, catalogue))]

    # The step of a roundabout may start at its entry, and nothing else is said until that is left behind.
    free_m = length_m if coming.cue.kind == EXIT_ROUNDABOUT else length_m - current.cue.length / CM_PER_METRE
    clauses = _opening(approach, free_m, catalogue, units)
    room_m = clauses[0][0] - gap_m if clauses else free_m
    warnings_s = [_EXPECT_S, _PREPARE_S] if speed >= _FAST_MPS else [_PREPARE_S]
    for seconds in warnings_s if coming.cue.kind != EXIT_ROUNDABOUT else []:
        distance = round_distance(seconds * speed, units)
        if act_m + gap_m <= distance.metres <= room_m:
            clauses.append((distance.metres, _ahead(coming, distance, catalogue)))
            room_m = distance.metres - gap_m
    if not clauses and free_m >= act_m + gap_m and coming.cue.kind != EXIT_ROUNDABOUT:
        clauses.append((free_m, _ahead(coming, round_distance(free_m, units), catalogue)))
    return [*clauses, (min(act_m, free_m or length_m), _now(approach, catalogue))]


def _metres_to_act(coming: Cue, speed: float) -> float:
    """A bare "turn right" waits until any earlier road to the right is passed, as long as that leaves time."""
    if coming.kind == ARRIVE:
        return min(_LAST_MOMENT_S * speed, _MAX_ARRIVED_M)
    return max(min(_ACT_S * speed, coming.clear_distance / CM_PER_METRE), _LAST_MOMENT_S * speed)


def _opening(approach: _Approach, free_m: float, catalogue: Catalogue, units: VoiceUnits) -> list[tuple[float, str]]:
    current, speed = approach.current, approach.speed
    if current.cue.kind == DEPART:
        return [(current.step.distance_m, current.words.clause)]
    start_m = free_m - _CLEAR_OF_THE_TURN_S * speed
    if start_m < _LONG_S * speed or current.step.mode == "ferry":
        return []
    number, unit = round_distance(start_m, units)
    way, names = (
        current.words[1:] if approach.coming.cue.ends_its_road and not current.cue.feature else ("none", Names())
    )
    return [(start_m, catalogue.say(Phrase("carry-on", way=way, number=number, unit=unit), names))]


def _ahead(coming: Told, distance: Distance, catalogue: Catalogue) -> str:
    if coming.cue.kind == ARRIVE:
        phrase = arrival_phrase("arrive-ahead", coming.step)._replace(number=distance.number, unit=distance.unit)
        return catalogue.say(phrase, coming.words.names)
    return catalogue.say(Phrase("ahead", number=distance.number, unit=distance.unit), Names(clause=coming.words.clause))


def _now(approach: _Approach, catalogue: Catalogue) -> str:
    coming = approach.coming
    if coming.cue.kind == ARRIVE:
        return catalogue.say(arrival_phrase("arrived", coming.step), coming.words.names)
    return _followed_by(coming.words.clause, approach.soon_after, catalogue)


def _followed_by(clause: str, following: Told | None, catalogue: Catalogue) -> str:
    if following is None:
        return clause
    if following.cue.kind == ARRIVE:
        return catalogue.say(
            arrival_phrase("then-arrive", following.step), following.words.names._replace(clause=clause)
        )
    return catalogue.say(Phrase("then"), Names(clause=clause, next=following.words.clause))
