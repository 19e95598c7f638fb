"""Traces made from known lines."""

import numpy as np

METRES_PER_DEGREE = 111_195


def sampled(line, every_m=25, noise_m=0, seed=0):
    """Points along a line, with both of its ends."""
    line = np.array(line, float)
    line[:, 0] = np.unwrap(line[:, 0], period=360)
    scale = METRES_PER_DEGREE * np.array([np.cos(np.radians(line[0, 1])), 1])
    along = np.append(0, np.hypot(*np.diff(line * scale, axis=0).T).cumsum())
    at = np.linspace(0, along[-1], max(1, round(along[-1] / every_m)) + 1)
    points = np.column_stack([np.interp(at, along, axis) for axis in line.T])
    points += np.random.default_rng(seed).normal(0, noise_m, points.shape) / scale
    points[:, 0] = (points[:, 0] + 180) % 360 - 180
    return points.tolist()


def along(drawn, names, every_m=25, noise_m=0, seed=0):
    """Through some points of a drawn map."""
    return sampled([drawn[name] for name in names], every_m, noise_m, seed)


def every(seconds, points):
    return [seconds * number for number in range(len(points))]


def left_out(match):
    return [index for index, point in enumerate(match.tracepoints) if point is None]
