import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

DOCKER = Path(__file__).parents[2] / "docker"
RUN_WITHOUT_EXTRAS = """
import runpy
import sys

sys.modules.update(dict.fromkeys(["affine", "dask", "distributed", "matplotlib", "rasterio", "yaml"]))
runpy.run_path(sys.argv[1], run_name="__main__")
"""
PRINT_SIMD_ASSEMBLY = """
import numba
from roadstar.tables.simd import relax_row

@numba.njit("void(uint32[:, ::1], uint32[:, ::1], int32)")
def relax(target, source, cost):
    relax_row(target, source, cost, cost, cost)

print(relax.inspect_asm(relax.signatures[0]))
"""


def python(*arguments, **variables):
    return subprocess.run([sys.executable, *arguments], env=os.environ | variables, capture_output=True, text=True)


def test_building_the_image_runs_every_kernel_and_needs_no_extra(tmp_path):
    result = python("-c", RUN_WITHOUT_EXTRAS, DOCKER / "compile_kernels.py", ROADSTAR_CACHE_DIR=str(tmp_path))
    assert result.returncode == 0, result.stderr
    assert re.fullmatch(r"All [1-9]\d+ kernels are compiled.\n", result.stdout)


@pytest.mark.usefixtures("town_directory")
def test_a_kernel_that_is_left_out_fails_the_build():
    # The town is in the cache already, so nothing runs the kernels that build it.
    result = python(DOCKER / "compile_kernels.py")
    assert result.returncode == 1
    assert "roadstar_preprocessing.indexes.dissection" in result.stderr


def test_the_baseline_processor_keeps_tables_in_vectors():
    is_arm = platform.machine() in ("aarch64", "arm64")
    stage, vector_sum = ("arm64", r"add.*\.4s") if is_arm else ("amd64", r"vpaddd.*ymm")
    cpu = re.search(rf"AS base-{stage}\nARG CPU=(\S+)", (DOCKER / "Dockerfile").read_text())[1]
    result = python("-c", PRINT_SIMD_ASSEMBLY, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES="")
    assert re.search(vector_sum, result.stdout), result.stderr
