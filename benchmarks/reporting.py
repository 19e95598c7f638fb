"""Printing a figure beside its target."""


def report(
    subject: str, figure: float, *, at_least: float | None = None, at_most: float | None = None, note: str = ""
) -> None:
    verdict = ""
    if at_least is not None:
        verdict = f"{'meets' if figure >= at_least else 'MISSES'} >= {at_least:g}"
    elif at_most is not None:
        verdict = f"{'meets' if figure <= at_most else 'MISSES'} <= {at_most:g}"
    print(f"  {subject:<58}{figure:>11,.{0 if figure >= 1000 else 2}f}  {verdict:<15} {note}", flush=True)


def report_race(subject: str, ours_s: float, peer: str, theirs_s: float, *, at_least: float | None = None) -> None:
    times = f"{_duration(ours_s)}, {peer} {_duration(theirs_s)}"
    report(f"{subject}, times as fast as {peer}", theirs_s / ours_s, at_least=at_least, note=times)


def _duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.2f} ms" if seconds < 1 else f"{seconds:.2f} s"
