"""Asymmetric problems of TSPLIB95 (Reinelt), whose best tours are known."""

import gzip
import math
from pathlib import Path

import numpy as np

OPTIMA = {
    "br17": 39,
    "ftv33": 1286,
    "ftv44": 1613,
    "ry48p": 14422,
    "ft53": 6905,
    "ftv55": 1608,
    "ftv70": 1950,
    "kro124p": 36230,
    "ftv170": 2755,
    "rbg323": 1326,
}


def read_problems(folder: Path) -> dict[str, np.ndarray]:
    problems = {}
    for name in OPTIMA:
        text = gzip.decompress((folder / f"{name}.atsp.gz").read_bytes()).decode()
        costs = np.array(text.partition("EDGE_WEIGHT_SECTION")[2].replace("EOF", "").split(), np.int64)
        problems[name] = costs.reshape(math.isqrt(len(costs)), -1)
    return problems
