"""PyYAML goes by a value's exact type, so its safe dumpers refuse even a subclass of `dict` that adds no data."""

from contextlib import suppress
from functools import cache
from importlib import import_module

_DUMPERS = ("SafeDumper", "Dumper", "CSafeDumper", "CDumper")  # The last two need libyaml.


@cache
def dump_as_dict(kind: type) -> None:
    """Have PyYAML, if it is installed, write this one class as a plain mapping."""
    with suppress(ImportError):
        yaml = import_module("yaml")
        for dumper in filter(None, (getattr(yaml, name, None) for name in _DUMPERS)):
            dumper.add_representer(kind, dumper.represent_dict)
