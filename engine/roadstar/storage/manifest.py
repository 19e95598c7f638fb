"""`manifest.json`: what a graph holds, and where its arrays are."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from roadstar.errors import GraphError, explain
from roadstar.graph.metric import MetricName

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "roadstar-graph"
FORMAT_VERSION = 1
BUILD_FOLDER_PATTERN = r"^build-[0-9a-f]{16}$"
UNITS = {"time": "0.01 s", "distance": "0.01 m", "coordinates": "1e-7 degrees"}


class FileFacts(BaseModel):
    bytes: int
    crc32: int


class Bounds(BaseModel):
    """The scales of one metric's heuristics."""

    cost_per_metre: float
    landmark_unit: int


class ProfileFacts(BaseModel):
    travel_mode: str
    junctions: int
    edges: int
    vertices: int
    arcs: int
    components: int
    restrictions: int
    landmarks: int
    most_ends: Annotated[int, Field(description="The most vertices that meet at one junction.", ge=1)]
    vehicle: Annotated[dict[str, float], Field(description="The sizes of a request that gives none.")]
    bounds: dict[MetricName, Bounds]
    dropped: Annotated[dict[str, int], Field(description="What was left out or not understood, by reason.")]


class Manifest(BaseModel):
    format: str = FORMAT_NAME
    format_version: int = FORMAT_VERSION
    folder: Annotated[str, Field(pattern=BUILD_FOLDER_PATTERN)]
    built_at: str
    built_with: str
    source: str
    attribution: str
    bounds: Annotated[tuple[float, float, float, float], Field(description="West, south, east, north.")]
    driving_side: Literal["right", "left"]
    units: dict[str, str] = UNITS
    ways: int
    dropped: dict[str, int]
    notes: list[str]
    profiles: Annotated[dict[str, ProfileFacts], Field(min_length=1)]
    files: dict[str, FileFacts]

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files.values())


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


def damaged(directory: Path, cause: str) -> GraphError:
    return GraphError(f"The graph in {directory} is damaged: {cause}. Build it again, or restore it from a copy.")
