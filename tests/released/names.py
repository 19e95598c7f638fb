"""Every name that a user's program may rely on, one a line.

Run it once for each release, and never again for one that has been released:

    python -m tests.released.names > tests/released/release-N.txt
"""

import inspect
import re
from importlib import import_module
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

import roadstar
from roadstar_cli.main import app
from roadstar_preprocessing import Progress
from roadstar_preprocessing.cached import cached_demo_town
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_service.osrm import options as osrm_options
from roadstar_service.settings import Settings
from tests.support.live_server import live_server

PUBLIC_MODULES = ("roadstar", "roadstar.generic", "roadstar_preprocessing")
TWO = "-30.02,40.012;-29.985,39.984"
OSRM_SERVICES = {
    "route": (osrm_options.ROUTE, f"{TWO}?steps=true&annotations=true&geometries=geojson"),
    "table": (osrm_options.TABLE, f"{TWO}?annotations=duration,distance&fallback_speed=1"),
    "nearest": (osrm_options.NEAREST, "-30,40"),
}


def all_names(server):
    kinds = (
        python_names(),
        flags(),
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


def _names_within(name, value):
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(name, value)
    if not inspect.isclass(value):
        return
    if issubclass(value, Exception):
        yield f"{name}.code = {getattr(value, 'code', None)}"
        yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-3])
    elif value not in (roadstar.Router, roadstar.Isochrone):  # Users do not construct these.
        yield from _parameters(name, value)
    own_classes = [each for each in value.__mro__ if each.__module__.startswith("roadstar")]
    members = {member: getattr(value, member, None) for each in own_classes for member in vars(each)}
    for member in {*members, *getattr(value, "__annotations__", ())}:
        if not member.startswith("_"):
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


def flags():
    root = get_command(app)
    for name, command in {"": root, **root.commands}.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"command roadstar {name} {each.name} at {position}" for position, each in enumerate(arguments))
        options = [flag for each in command.params if each not in arguments for flag in each.opts]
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
            for content in operation["responses"]["200"]["content"].values():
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
    for inner in [*schema.get("anyOf", []), *schema.get("oneOf", []), *filter(None, [schema.get("items")])]:
        yield from _fields(name, inner, models)


def osrm_names(server):
    for service, (options, target) in OSRM_SERVICES.items():
        yield from (f"osrm {service} ?{option}" for option in options)
        yield from _keys(f"osrm {service} reply ", server.get(f"/{service}/v1/driving/{target}").json())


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
    with live_server(cached_demo_town(None, Progress())) as running:
        print(*sorted(all_names(running)), sep="\n")
