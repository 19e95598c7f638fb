import csv
import errno
import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from roadstar.core.ordering import looking_ahead
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.table.blocks import Tiling

READERS = {"csv": pyarrow.csv.read_csv, "parquet": pq.read_table}


def unwatched(cells):
    pass


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("tiling", [Tiling(), Tiling(7, 5, 100), Tiling(4, 5, 11), Tiling(50, 3, 1)], ids=str)
def test_any_tiling_gives_the_routers_table_row_by_row(job, town, tmp_path, tiling, suffix):
    work, output, progress = job(17, 23, tiling), tmp_path / f"out.{suffix}", []
    expected = town.table(work.origins.locations, work.destinations.locations, radius_m=5000)
    work.origins.locations[9] = work.destinations.locations[21] = np.nan
    work.write(output, None, progress.append)

    table = READERS[suffix](output)
    assert table.column_names == ["origin", "destination", "duration_s", "distance_m"]
    assert table.schema.types == [pa.string(), pa.string(), pa.float64(), pa.float64()]
    pairs = zip(table["origin"].to_pylist(), table["destination"].to_pylist(), strict=True)
    assert list(pairs) == list(itertools.product(work.origins.ids, work.destinations.ids))
    for name, cells in ("duration_s", expected.durations_s), ("distance_m", expected.distances_m):
        cells[9] = cells[:, 21] = np.nan
        np.testing.assert_array_equal(table[name].to_numpy(), cells.ravel())
        assert table[name].null_count == np.isnan(cells).sum() < cells.size / 2
    assert sum(progress) == 17 * 23


def test_formulas_are_defused_in_csv_and_ids_are_untouched_in_parquet(job, tmp_path):
    plain = ["007", "007", "-5", "-1.5", "a-b", 'say "hi", Sé', "two\nlines", ""]
    risky = {"=1+1": "'=1+1", "+A1": "'+A1", "-1+A1": "'-1+A1", "@x": "'@x", " =x": "' =x", "a;=x": "a;'=x"}
    ids, work = [*plain, *risky], job(1, len(plain) + len(risky), Tiling())
    work = replace(work, destinations=replace(work.destinations, ids=ids))
    for suffix in READERS:
        work.write(tmp_path / f"out.{suffix}", None, unwatched)
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        assert [row["destination"] for row in csv.DictReader(file)] == [*plain, *risky.values()]
    assert pq.read_table(tmp_path / "out.parquet")["destination"].to_pylist() == ids


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize(
    ("failure", "raised"), [(OSError(errno.ENOSPC, "No space"), BatchError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failed_job_leaves_the_earlier_table_and_nothing_else(job, tmp_path, suffix, failure, raised):
    def fail(cells):
        raise failure

    work, output = job(20, 20, Tiling(5, 5, 20)), tmp_path / f"out.{suffix}"
    output.write_text("earlier")
    with pytest.raises(raised):
        work.write(output, None, fail)
    assert output.read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"o.csv", "d.csv", output.name}


def test_an_input_is_not_overwritten_even_through_a_link(job, tmp_path):
    work = job(2, 2, Tiling())
    (tmp_path / "link.csv").symlink_to(work.destinations.path)
    with pytest.raises(BatchError, match="is an input"):
        work.write(tmp_path / "link.csv", None, unwatched)


def test_memory_stays_well_below_the_size_of_one_band(job, tmp_path, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0, 1}, raising=False)
    job(2, 2, Tiling()).write(tmp_path / "warm.parquet", None, unwatched)
    work = job(200, 16_000, Tiling(200, 200, 8000))
    tracemalloc.start()
    try:
        work.write(tmp_path / "out.parquet", None, unwatched)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 200 * 16_000 * 16 / 2


def test_work_is_drawn_only_a_little_ahead():
    source = itertools.count()
    assert list(itertools.islice(looking_ahead(source, lambda: 3), 5)) == [0, 1, 2, 3, 4]
    assert next(source) == 8
