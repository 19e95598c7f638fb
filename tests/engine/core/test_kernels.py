"""A wrong type or a stale cache must never give a wrong number."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from roadstar.core.arrays import frozen, record_type
from roadstar.core.compiling.decorators import kernel

RECORD = record_type(cost=np.int32)


class Bundle(NamedTuple):
    numbers: np.ndarray
    records: np.ndarray
    extra: int


@kernel
def first_sum(bundles, numbers):
    return bundles[0].numbers[0] + bundles[0].records[0].cost + bundles[0].extra + numbers[0]


def sevens(dtype, shape=4):
    return np.full(shape, 7, dtype)


GOOD = Bundle(sevens(np.int32), sevens(RECORD), 7)
WRONG_ARRAYS = {
    "float32": sevens(np.float32),
    "uint32": sevens(np.uint32),
    "int64": sevens(np.int64),
    "two dimensions": sevens(np.int32, (2, 2)),
    "strided": sevens(np.int32)[::2],
    "read-only": frozen(sevens(np.int32)),
    "a number": 7,
}


@pytest.mark.parametrize("wrong", WRONG_ARRAYS.values(), ids=WRONG_ARRAYS)
def test_a_wrong_array_is_refused_on_any_call_at_any_depth(wrong):
    assert first_sum((GOOD,), sevens(np.int32)) == 28
    with pytest.raises(TypeError, match="first_sum takes `numbers` as"):
        first_sum((GOOD,), wrong)
    with pytest.raises(TypeError, match="first_sum takes `bundles` as"):
        first_sum((GOOD._replace(numbers=wrong),), sevens(np.int32))
    assert first_sum((GOOD,), sevens(np.int32)) == 28


@pytest.mark.parametrize(
    "bundles",
    [
        (GOOD._replace(extra=7.5),),
        (GOOD._replace(records=sevens(record_type(cost=np.float32))),),
        (tuple(GOOD),),
        (GOOD, GOOD),
    ],
    ids=["a float", "other records", "a plain tuple", "a longer tuple"],
)
def test_a_wrong_bundle_is_refused(bundles):
    first_sum((GOOD,), sevens(np.int32))
    with pytest.raises(TypeError, match="`bundles`"):
        first_sum(bundles, sevens(np.int32))


def test_an_array_whose_type_cannot_be_seen_is_refused():
    class Subclass(np.ndarray):
        pass

    first_sum((GOOD,), sevens(np.int32))
    with pytest.raises(TypeError, match="not Subclass"):
        first_sum((GOOD,), sevens(np.int32).view(Subclass))


def test_equal_types_pass_and_others_fail_though_their_dtypes_come_and_go():
    """A new dtype is likely to take the address of one that was freed."""
    first_sum((GOOD,), sevens(np.int32))
    for _ in range(300):
        equal = GOOD._replace(records=sevens(record_type(cost=np.int32)), extra=np.int64(7))
        assert first_sum((equal,), sevens(np.int32)) == 28
        del equal
        with pytest.raises(TypeError):
            first_sum((GOOD._replace(records=sevens(record_type(cost=np.float32))),), sevens(np.int32))


IMPORTS = {
    "from sample import constants as source": "source.VALUE",
    "import sample.constants": "sample.constants.VALUE",
    "from . import constants": "constants.VALUE",
    "from sample import VALUE": "VALUE",
    "try:\n    from sample.relay import constants\nexcept ImportError:\n    pass": "constants.VALUE",
}


def test_a_changed_constant_recompiles_however_it_is_imported_and_nothing_else_does(tmp_path):
    (package := tmp_path / "sample").mkdir()
    (package / "__init__.py").write_text("from sample.constants import VALUE")
    (package / "relay.py").write_text("from . import (\n    constants,\n)")
    for number, (statement, value) in enumerate(IMPORTS.items()):
        decorator = "from roadstar.core.compiling.decorators import kernel"
        (package / f"user{number}.py").write_text(f"{decorator}\n{statement}\n@kernel\ndef get():\n    return {value}")
    calls = ", ".join(f"__import__('sample.user{number}', fromlist='get').get()" for number in range(len(IMPORTS)))

    def run():
        variables = os.environ | {"PYTHONPATH": str(tmp_path), "ROADSTAR_KERNEL_DIR": str(tmp_path / "kernels")}
        command = [sys.executable, "-B", "-c", f"print({calls})"]
        result = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
        return set(result.stdout.split()), "Compiling" in result.stderr

    (package / "constants.py").write_text("VALUE = 1")
    assert run() == ({"1"}, True)
    (package / "unrelated.py").write_text("VALUE = 3")
    assert run() == ({"1"}, False)
    (package / "constants.py").write_text("VALUE = 2")
    assert run() == ({"2"}, True)


def test_a_kernel_whose_module_has_moved_is_compiled_again(tmp_path):
    (tmp_path / "old").mkdir()
    decorator = "from roadstar.core.compiling.decorators import kernel"
    (tmp_path / "old" / "__init__.py").write_text(f"{decorator}\n@kernel\ndef get():\n    return 7")
    variables = os.environ | {"PYTHONPATH": str(tmp_path), "ROADSTAR_KERNEL_DIR": str(tmp_path / "kernels")}
    for name in ("old", "new"):
        (tmp_path / "old").rename(tmp_path / name)
        command = [sys.executable, "-c", f"import {name}; print({name}.get())"]
        assert subprocess.check_output(command, env=variables) == b"7\n"


def test_of_processes_that_need_a_kernel_at_once_only_one_compiles_it(tmp_path):
    decorator = "from roadstar.core.compiling.decorators import kernel"
    for name in ("earlier", "sample"):
        (tmp_path / f"{name}.py").write_text(f"{decorator}\n@kernel\ndef get():\n    return 7")
    variables = os.environ | {"PYTHONPATH": str(tmp_path), "ROADSTAR_KERNEL_DIR": str(tmp_path / "kernels")}
    subprocess.run([sys.executable, "-c", "import earlier; earlier.get()"], env=variables, check=True)  # what all need
    program = "import sample; print('ready', flush=True); input(); print(sample.get())"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    processes = [subprocess.Popen([sys.executable, "-c", program], env=variables, text=True, **pipes) for _ in "ab"]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 2
    for process in processes:
        print(file=process.stdin, flush=True)
    printed, warnings = zip(*(process.communicate() for process in processes), strict=True)
    assert printed == ("7\n", "7\n")
    assert sum("Compiling" in text for text in warnings) == 1
