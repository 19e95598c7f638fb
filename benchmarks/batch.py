"""`roadstar table` from start to exit, for 10,000 x 10,000 points. The CSV file needs some 3.5 GB of disk."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import run_measured
from benchmarks.reporting import report
from benchmarks.setting import ROADSTAR, each_map, graph_of, random_points

SIDE = 10_000


def write_points(path: Path, graph: Path, count: int, seed: int) -> Path:
    rows = (f"{number:05},{lon},{lat}\n" for number, (lon, lat) in enumerate(random_points(graph, count, seed)))
    path.write_text("id,lon,lat\n" + "".join(rows))
    return path


def measure(graph: Path, folder: Path) -> None:
    one, few, origins, destinations = (
        write_points(folder / f"points{seed}.csv", graph, count, seed)
        for seed, count in enumerate((1, SIDE // 4, SIDE, SIDE))
    )
    run_measured(*ROADSTAR, "table", graph, one, "-o", folder / "warm.csv")  # Compiles the kernels, if need be.
    for name, output in ("Parquet", folder / "table.parquet"), ("CSV", folder / "table.csv"):
        quarter = run_measured(*ROADSTAR, "table", graph, few, destinations, "-o", output)
        whole = run_measured(*ROADSTAR, "table", graph, origins, destinations, "-o", output)
        note = f"{whole.seconds:.1f} s, {output.stat().st_size / 1e6:,.0f} MB written"
        report(f"{SIDE:,} x {SIDE:,} to {name}, million cells/s", SIDE**2 / whole.seconds / 1e6, note=note)
        note = f"{quarter.peak_bytes / 1e6:,.0f} MB for a quarter of the origins"
        report("  peak memory, MB", whole.peak_bytes / 1e6, note=note)
        output.unlink()


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        with TemporaryDirectory(dir=work) as scratch:
            measure(graph_of(path, work), Path(scratch))
