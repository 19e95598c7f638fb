"""Compile every kernel into ROADSTAR_KERNEL_DIR by using it on the demo town, and fail if one is left out."""

import gc
import importlib
import pkgutil
import sys

from numba.core.dispatcher import Dispatcher

import roadstar
import roadstar_preprocessing
import roadstar_service
from roadstar.engine import Engine
from roadstar.verification.checks import verify
from roadstar_preprocessing.cached import cached_demo_town
from roadstar_service.operations.warming import warm_up

# The image lacks what these import. They have no kernels.
NEED_AN_EXTRA = {"roadstar_preprocessing.elevation.geotiff"}


def all_kernels() -> list[Dispatcher]:
    for package in (roadstar, roadstar_preprocessing, roadstar_service):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name not in NEED_AN_EXTRA:
                importlib.import_module(module.name)
    # Functions that only kernels call have no cache of their own.
    return [found for found in gc.get_objects() if issubclass(type(found), Dispatcher) and found.stats.cache_path]


def main() -> None:
    kernels = all_kernels()
    town = cached_demo_town(None, roadstar_preprocessing.Progress())
    warm_up(Engine.open(town))
    list(verify(town))
    router = roadstar.Router.open(town)
    for bulk_call in (router.routes, router.closest):
        bulk_call(router.bounds[:2], router.bounds[2:], radius_m=None)

    if missed := sorted(f"{kernel.__module__}.{kernel.__name__}" for kernel in kernels if not kernel.signatures):
        sys.exit(f"These kernels were not run, so every container would compile them: {', '.join(missed)}")
    print(f"All {len(kernels)} kernels are compiled.")


if __name__ == "__main__":
    main()
