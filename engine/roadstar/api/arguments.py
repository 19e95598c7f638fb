"""The arguments of a library call, as the fields of its query."""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeAlias

Defaults: TypeAlias = list[tuple[str, object]]


def defaults_of(method: Callable[..., object]) -> Defaults:
    _self, *named, _unknown = signature(method).parameters.values()
    return [(parameter.name, parameter.default) for parameter in named]


def fields_of(defaults: Defaults, arguments: dict[str, Any]) -> dict[str, Any]:
    """From a method's `locals()`. Options at their defaults are left to the model, which is quicker."""
    given: dict[str, Any] = arguments["unknown"]
    for name, default in defaults:
        if arguments[name] is not default:
            given[name] = arguments[name]
    return given
