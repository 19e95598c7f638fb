import numpy as np
import orjson
import pytest

from roadstar_service.rendering.tables import cells_json


@pytest.mark.parametrize("odd", [0, np.nan, 0.001, -1, 1e12, 999_999_999_999.99, np.inf, 1e300])
def test_cells_are_written_as_orjson_writes_them(odd):
    random = np.random.default_rng(0)
    cells = random.integers(10 ** random.integers(1, 13, (40, 50))) / 100
    cells[3, 4] = odd
    assert cells_json(cells) == orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY)


def test_each_number_of_digits_and_each_ending_is_written():
    wholes = [0, *(10**digits + step for digits in range(1, 8) for step in (-1, 0))]
    cells = (100 * np.array(wholes)[:, None] + np.arange(100)) / 100
    assert cells_json(cells) == orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY)
