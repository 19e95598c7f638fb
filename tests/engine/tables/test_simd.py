import platform
import re

import numba
import numpy as np
import pytest

from roadstar.core.units import INFINITY
from roadstar.tables.simd import COST, VECTOR_WIDTH, new_rows, relax_row


@numba.njit
def relax(rows, cost):
    relax_row(rows[0], rows[1], cost, 20, 30)


def test_each_slot_takes_all_three_sums_or_none():
    rows = new_rows(2)
    rows[0], rows[1] = 100, np.arange(VECTOR_WIDTH) * 10
    rows[:, COST, -1] = INFINITY
    relax(rows, 65)
    assert rows[0, :, :5].tolist() == [[65, 75, 85, 95, 100], [20, 30, 40, 50, 100], [30, 40, 50, 60, 100]]
    relax(rows, INFINITY)
    assert rows[0, COST, -1] == INFINITY


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 assembly")
def test_slots_are_added_by_vector_instructions():
    relax(new_rows(2), 1)
    assert len(re.findall(r"paddd\s.*%[xyz]mm", "".join(relax.inspect_asm().values()))) >= 3
