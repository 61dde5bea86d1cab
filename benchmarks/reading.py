"""Time `read_table` beside `pandas.read_csv` on a clean and a messy file of 1,000,000 rows.

Run from the project's root: python -m benchmarks.reading
"""

import io
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from linreg_core.data.reading import read_table

ROW_COUNT = 1_000_000
REPEATS = 5
MESSY_OPTIONS = {"sep": ";", "decimal": ",", "skiprows": 2, "na_values": ["broken"], "low_memory": False}


def clean_csv(row_count: int) -> bytes:
    """Ten columns of numbers, about 80 bytes a row."""
    values = np.random.default_rng(0).normal(size=(row_count, 10)).round(5)
    return pd.DataFrame(values).add_prefix("x").to_csv(index=False).encode()


def messy_csv(row_count: int) -> bytes:
    """A title, semicolons, decimal commas, day-first dates, text, a stray word and a footer."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 10, size=(row_count, 6)).round(3)).add_prefix("x")
    frame["date"] = random.choice(pd.date_range("2000-01-01", periods=9000).strftime("%d/%m/%Y"), row_count)
    frame["city"] = random.choice(["Oslo", "Lima", "Pune"], row_count)
    stray_row = "broken;1;2;3;4;5;31/01/2001;Oslo\n"
    table = frame.to_csv(sep=";", decimal=",", index=False)
    return f"Sensor export\n\n{table}{stray_row}\nSource: the lab\n".encode()


def pandas_told_the_layout(data: bytes) -> pd.DataFrame:
    frame = pd.read_csv(io.BytesIO(data), nrows=ROW_COUNT + 1, **MESSY_OPTIONS)
    return frame.assign(date=pd.to_datetime(frame["date"], format="%d/%m/%Y"))


def compare(label: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    """Print the best time of each, taking turns so that both meet the same load."""
    times = [[timeit.timeit(read, number=1) for read in (ours, theirs)] for _ in range(REPEATS)]
    our_time, their_time = np.min(times, axis=0)
    print(f"{label:<46}{our_time:>9.2f} s{their_time:>9.2f} s")


def main() -> None:
    clean, messy = clean_csv(ROW_COUNT), messy_csv(ROW_COUNT)
    print(f"{'':<46}{'read_table':>11}{'pandas':>11}")
    size = f"{len(clean) / 1e6:.0f} MB"
    compare(f"clean, {size}, bytes", partial(read_table, clean), lambda: pd.read_csv(io.BytesIO(clean)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clean.csv")
        path.write_bytes(clean)
        compare(f"clean, {size}, path", partial(read_table, path), partial(pd.read_csv, path))
    label = f"messy, {len(messy) / 1e6:.0f} MB, pandas told the layout"
    compare(label, partial(read_table, messy), partial(pandas_told_the_layout, messy))


if __name__ == "__main__":
    main()
