"""What changes for a server's clients when one graph replaces another, apart from the roads."""

from collections.abc import Iterator

from roadstar.graph.heights import ELEVATION_LAYER
from roadstar.storage.manifest import Manifest
from roadstar.timing.typical import TYPICAL_SPEEDS_LAYER


def losses(earlier: Manifest, later: Manifest) -> Iterator[str]:
    """Each is most often a flag that was forgotten in a rebuild."""
    if dropped := [name for name in earlier.profiles if name not in later.profiles]:
        yield f"it lacks {', '.join(dropped)}, which `--profile {','.join(earlier.profiles)}` would keep"
    earlier_default, later_default = next(iter(earlier.profiles)), next(iter(later.profiles))
    if earlier_default != later_default:
        yield f"its default profile is {later_default}, and not {earlier_default}"
    if earlier.driving_side != later.driving_side:
        side = earlier.driving_side
        yield f"its traffic keeps {later.driving_side}, and not {side}; see `--{side}-hand-traffic`"
    was, now = earlier.profiles[earlier_default], later.profiles[later_default]
    if was.landmarks and not now.landmarks:
        yield "it has no landmarks; see `--landmarks`"
    for metric in set(was.metrics).difference(now.metrics):
        yield f"it has no {metric} metric; see `--metrics`"
    for layer in (TYPICAL_SPEEDS_LAYER, ELEVATION_LAYER):
        if layer in earlier.layers and layer not in later.layers:
            yield f"it has no {layer}; see `--{layer.replace(' ', '-')}`"
