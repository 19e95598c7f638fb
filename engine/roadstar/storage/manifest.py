"""`manifest.json`: what a graph holds, and where its arrays are."""

import json
import zlib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from roadstar.core.errors import GraphError, InvalidRequestError, explain
from roadstar.graph.metric import MetricName
from roadstar.storage.files import FileMetadata, damaged
from roadstar.storage.schema import FORMAT_VERSION

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "roadstar-graph"
BUILD_FOLDER_PATTERN = r"^build-[0-9a-f]{16}$"
UNITS = {"time": "0.01 s", "distance": "0.01 m", "coordinates": "1e-7 degrees"}


def landmarks_for(metric: MetricName, landmarks: int) -> int:
    """Distances follow the map more closely than times do, so a build gives them half as many."""
    return landmarks if metric == "time" else (landmarks + 1) // 2


class HeuristicScales(BaseModel):
    cost_per_metre: float
    landmark_unit: int


class ProfileMetadata(BaseModel):
    """An alias is the key in the file, which belongs to the format."""

    model_config = ConfigDict(populate_by_name=True)

    travel_mode: str
    junctions: int
    edges: int
    vertices: int
    arcs: int
    components: int
    restrictions: int
    landmarks: int  # for the time metric
    max_ends: Annotated[int, Field(alias="most_ends", ge=1)]  # the most vertices that meet at one junction
    vehicle: dict[str, float]  # the sizes of a request that gives none
    heuristic_scales: Annotated[dict[MetricName, HeuristicScales], Field(alias="bounds")]
    dropped: dict[str, int]  # what was left out or not understood, by reason
    definition: dict[str, Any] | None = None  # the profile as it was built, with all that it extends

    @property
    def metrics(self) -> list[MetricName]:
        return list(self.heuristic_scales)


class Manifest(BaseModel):
    """A key that is new in a later release needs a default, which says what held before it."""

    format: str = FORMAT_NAME
    format_version: Annotated[int, Field(ge=1)] = FORMAT_VERSION
    folder: Annotated[str, Field(pattern=BUILD_FOLDER_PATTERN)]
    built_at: str
    built_with: str
    source: str
    attribution: str
    bounds: tuple[float, float, float, float]  # west, south, east, north
    driving_side: Literal["right", "left"]  # of most roads
    units: dict[str, str] = UNITS
    ways: int
    dropped: dict[str, int]
    notes: list[str]
    profiles: Annotated[dict[str, ProfileMetadata], Field(min_length=1)]
    layers: list[str] = []  # the optional ones that this graph has
    files: dict[str, FileMetadata]
    crc32: int | None = None  # its own `checksum`

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files.values())

    def checksum(self) -> int:
        """Of the numbers that kernels rely on. Stored graphs hold it, so what it covers can never change."""
        numbers: list[object] = []
        for name, profile in sorted(self.profiles.items()):
            numbers += [name, profile.edges, profile.vertices, profile.arcs, profile.landmarks, profile.max_ends]
            numbers += sorted(profile.vehicle.items())
            for metric, scales in sorted(profile.heuristic_scales.items()):
                numbers += [metric, scales.cost_per_metre, scales.landmark_unit]
        return zlib.crc32(json.dumps(numbers).encode())

    def require_layer(self, layer: str, option: str) -> None:
        """Refuse an option that needs a layer which this graph lacks."""
        if layer not in self.layers:
            raise InvalidRequestError(f"{option}: this graph has no {layer}. Build it again to add that layer.")


def read_manifest(directory: Path) -> Manifest:
    path = directory / MANIFEST_NAME
    if not directory.exists():
        raise GraphError(f"{directory} does not exist. Make a graph with `roadstar build MAP -o {directory}`.")
    if not path.is_file():
        raise GraphError(f"{directory} is not a graph directory: it has no {MANIFEST_NAME}. See `roadstar build`.")
    try:
        fields = json.loads(path.read_bytes())
    except OSError as error:
        raise GraphError(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise damaged(directory, f"{MANIFEST_NAME} is not valid JSON") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT_NAME:
        raise GraphError(f"{directory} is not a graph directory: its {MANIFEST_NAME} is another program's.")
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise GraphError(
            f"{directory} has format version {version}, which is newer than this Roadstar reads "
            f"({FORMAT_VERSION}). Upgrade Roadstar, or build the graph again."
        )
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        raise damaged(directory, f"in {MANIFEST_NAME}, {explain(error)}") from error
