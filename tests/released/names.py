"""Every name that a user's program may rely on, one a line.

Run it once for each release, and never again for one that has been released:

    python -m tests.released.names > tests/released/release-2.txt
"""

import csv
import inspect
import re
import subprocess
import sys
import tempfile
import tomllib
from importlib import import_module
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

import roadstar
from roadstar.languages.tags import catalogue_names
from roadstar_cli.main import app
from roadstar_preprocessing import Progress
from roadstar_preprocessing.cached import cached_demo_town
from roadstar_preprocessing.profiles.loading import BUILT_IN
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_service.osrm import options as osrm_options
from roadstar_service.settings import Settings
from tests.support.live_server import live_server

PUBLIC_MODULES = ("roadstar", "roadstar.generic", "roadstar_preprocessing")
OLD_MODULES = ("roadstar.errors", "roadstar.results")  # They hold classes of the first, under release 1's paths.
PROTOCOLS = ("__geo_interface__", "_repr_svg_")
USERS_EXTRAS = ("dask", "elevation")
# Users do not construct these, so the order of their fields is not promised.
ONLY_RETURNED = ("Router", "Isochrone", "NearbyRoads", "Match", "Matching", "Tracepoint", "Trip")
ENDS = [(-30.02, 40.012), (-29.985, 39.984)]
TWO = ";".join(f"{lon},{lat}" for lon, lat in ENDS)
SHORT_TRACE = "-30,40;-29.999,40.0002;-29.998,40.0004"
FOR_NAVIGATION = "voice_instructions=true&banner_instructions=true&annotations=maxspeed,congestion"
OSRM_SERVICES = {
    "route": (
        osrm_options.ROUTE,
        f"{TWO}?steps=true&annotations=true&geometries=geojson",
        f"{TWO}?{FOR_NAVIGATION}&depart_at=2027-03-01T08:00",
    ),
    "match": (osrm_options.MATCH, f"{SHORT_TRACE}?steps=true&annotations=true&geometries=geojson"),
    "trip": (osrm_options.TRIP, f"{TWO}?steps=true&annotations=true&geometries=geojson"),
    "table": (osrm_options.TABLE, f"{TWO}?annotations=duration,distance&fallback_speed=1"),
    "nearest": (osrm_options.NEAREST, "-30,40"),
}


def all_names(town_directory, server):
    kinds = (
        python_names(),
        python_keys(roadstar.Router.open(town_directory)),
        flags(),
        file_columns(town_directory),
        choices(),
        variables(),
        profile_keys(),
        http_names(server),
        osrm_names(server),
        metrics(server),
    )
    return {name for kind in kinds for name in kind}


def python_names():
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            yield from _names_within(f"python {module.__name__}.{name}", getattr(module, name))
    for module in map(import_module, OLD_MODULES):
        yield from (f"python {module.__name__}.{name}" for name in module.__all__ if name in roadstar.__all__)


def _names_within(name, value):
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(name, value)
    if not inspect.isclass(value):
        return
    if issubclass(value, Exception):
        if hasattr(value, "code"):
            yield f"{name}.code = {value.code}"
        yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-3])
    else:
        bases = [base for base in value.__mro__[1:] if base in (dict, list) or base.__name__ in roadstar.__all__]
        yield from (f"{name} is a {base.__name__}" for base in bases)
        if value.__name__ not in ONLY_RETURNED:
            yield from _parameters(name, value)
    own_classes = [each for each in value.__mro__ if each.__module__.startswith("roadstar")]
    members = {member: getattr(value, member, None) for each in own_classes for member in vars(each)}
    fields = {field for each in own_classes for field in inspect.get_annotations(each)}
    for member in {*members, *fields}:
        if member in PROTOCOLS:
            yield f"{name}.{member}"
        elif not member.startswith("_"):
            yield from _names_within(f"{name}.{member}", members.get(member))


def _parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name.startswith("_") or parameter.kind is parameter.VAR_KEYWORD:
            continue
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name}({parameter.name}) at {position}"
        yield f"{name}({parameter.name})"
        if parameter.default is not parameter.empty:
            is_plain = isinstance(parameter.default, int | float | str | None)
            yield f"{name}({parameter.name}) " + (f"= {parameter.default!r}" if is_plain else "is optional")


def python_keys(router):
    """The columns of frames and the keys of dictionaries, which no signature shows."""
    origins, destinations = ENDS[:1], ENDS[1:]
    frames = {
        "Table.to_frame()": router.table(ENDS).to_frame(),
        "Router.routes()": router.routes(origins, destinations),
        "Router.flows()": router.flows(origins, destinations),
        "Router.closest()": router.closest(origins, destinations),
        "Router.isochrones(limits_s)": router.isochrones(origins, limits_s=[60]),
        "Router.isochrones(limits_m)": router.isochrones(origins, limits_m=[500]),
    }
    yield from (f"column {call} {column}" for call, frame in frames.items() for column in frame.columns)
    route = router.route(ENDS)
    matching = router.match(route.coordinates[:10], times=range(0, 100, 10)).matchings[0]
    yield from _keys("key Router.isochrone() ", router.isochrone(ENDS[0], limits_s=[60]))
    yield from _keys("key Route.__geo_interface__ ", route.__geo_interface__)
    yield from _keys("key Route.class_distances_m ", route.class_distances_m)
    yield from _keys("key Matching.speeds ", matching.speeds)


def file_columns(town_directory):
    """Those that each batch job writes."""
    line = roadstar.Router.open(town_directory).route(ENDS).coordinates[:30].tolist()
    points = [f"van,2027-03-01T08:{second // 60:02}:{second % 60:02}Z" for second in range(0, 10 * len(line), 10)]
    trace = "trace_id,time,lon,lat\n" + "".join(f"{row},{x},{y}\n" for row, (x, y) in zip(points, line, strict=True))
    inputs = {
        "table": "id,lon,lat\na,-30,40\n",
        "routes": "id,from_id,from_lon,from_lat,to_id,to_lon,to_lat\n1,a,-30,40,b,-29.99,40\n",
        "match": trace,
        "match --details": trace,
        "learn": trace,
    }
    with tempfile.TemporaryDirectory() as scratch:
        given, written = Path(scratch, "in.csv"), Path(scratch, "out.csv")
        for job, text in inputs.items():
            given.write_text(text, encoding="utf-8")
            command = [sys.executable, "-m", "roadstar_cli", *job.split(), town_directory, given, "-o", written]
            subprocess.run(command, check=True, capture_output=True)
            lines = [line for line in written.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
            yield from (f"column roadstar {job} {column}" for column in next(csv.reader(lines)))


def choices():
    """Words that users write, and that no schema lists."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    yield from (f"choice extra {name}" for name in project["optional-dependencies"] if name in USERS_EXTRAS)
    yield from (f"choice profile {name}" for name in BUILT_IN)
    yield from (f"choice language {tag}" for tag in catalogue_names())


def flags():
    root = get_command(app)
    for name, command in {"": root, **root.commands}.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"command roadstar {name} {each.name} at {position}" for position, each in enumerate(arguments))
        options = [flag for each in command.params if each not in arguments for flag in each.opts + each.secondary_opts]
        yield from (" ".join(f"command roadstar {name} {flag}".split()) for flag in options)


def variables():
    yield from (
        f"variable ROADSTAR_{name.upper()} = {field.default!r}" for name, field in Settings.model_fields.items()
    )
    for path in Path(roadstar.__file__).parent.rglob("*.py"):
        yield from (f"variable {name}" for name in re.findall(r'environ.get\("(ROADSTAR_\w+)', path.read_text()))


def profile_keys():
    schema = Profile.model_json_schema()
    return _fields("profile ", schema, schema["$defs"])


def http_names(server):
    document = server.get("/openapi.json").json()
    models = document["components"]["schemas"]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            endpoint = f"http {method.upper()} {path}"
            yield f"{endpoint} is {operation['operationId']}"
            for parameter in operation.get("parameters", []):
                yield f"{endpoint} ?{parameter['name']}"
                yield from _fields(f"{endpoint} ?{parameter['name']}", parameter["schema"], models)
            for kind, content in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{endpoint} takes {kind}"
                yield from _fields(f"{endpoint} body ", content["schema"], models)
            for kind, content in operation["responses"]["200"]["content"].items():
                yield f"{endpoint} gives {kind}"
                yield from _fields(f"{endpoint} reply ", content.get("schema", {}), models)
    yield from _fields("http problem ", models["Problem"], models)
    for status, response in document["paths"]["/v1/route"]["post"]["responses"].items():
        yield from (f"http problem {status} {code}" for code in response["description"].split(", ") if status != "200")
    yield from (f"http GET /v1/info reply .profiles.{key}" for key in server.get("/v1/info").json()["profiles"]["car"])


def _fields(name, schema, models):
    """The fields within a JSON schema, with the words that each may be and its default."""
    if "$ref" in schema:
        yield from _fields(name, models[schema["$ref"].rpartition("/")[2]], models)
    yield from (f"{name} may be {word}" for word in schema.get("enum", [schema["const"]] if "const" in schema else []))
    default = schema.get("default", schema.get("x-default"))
    if isinstance(default, int | float | str):
        yield f"{name} = {default:g}" if type(default) is float else f"{name} = {default}"
    for field, inner in schema.get("properties", {}).items():
        yield f"{name}.{field}"
        yield from _fields(f"{name}.{field}", inner, models)
    yield from (f"{name}.{key}" for key in schema.get("propertyNames", {}).get("enum", []))
    for inner in [*schema.get("anyOf", []), *schema.get("oneOf", []), *filter(None, [schema.get("items")])]:
        yield from _fields(name, inner, models)


def osrm_names(server):
    for service, (options, *targets) in OSRM_SERVICES.items():
        yield from (f"osrm {service} ?{option}" for option in options)
        for target in targets:
            reply = server.get(f"/{service}/v1/driving/{target}").raise_for_status()
            yield from _keys(f"osrm {service} reply ", reply.json())


def _keys(name, value):
    for item in value if isinstance(value, list) else ():
        yield from _keys(name, item)
    for key, item in value.items() if isinstance(value, dict) else ():
        yield f"{name}.{key}"
        yield from _keys(f"{name}.{key}", item)


def metrics(server):
    for family in text_string_to_metric_families(server.get("/metrics").text):
        yield f"metric {family.name}"
        yield from (f"metric {family.name} by {label}" for sample in family.samples for label in sample.labels)


if __name__ == "__main__":
    town = cached_demo_town(None, Progress())
    with live_server(town) as running:
        print(*sorted(all_names(town, running)), sep="\n")
