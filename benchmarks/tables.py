"""Reading and writing tables, against pandas told the dialect in advance."""

import io

import numpy as np
import pandas as pd

import eac_widgets as ew
from benchmarks.timing import print_table, seconds
from eac_widgets.data.export import table_bytes


def make_table(n_rows, n_features, gaps=0.0):
    rng = np.random.default_rng(0)
    X = rng.normal(50, 20, (n_rows, n_features)).round(4)
    X[rng.random(X.shape) < gaps] = np.nan
    kinds = rng.choice(["setosa", "versicolor", "virginica"], n_rows)
    return pd.DataFrame(X).add_prefix("x").assign(id=np.arange(n_rows), kind=kinds)


def reading(name, frame, **dialect):
    data = frame.to_csv(index=False, **dialect).encode()
    return name, lambda: ew.read_table(data), lambda: pd.read_csv(io.BytesIO(data), **dialect)


def cases():
    long = make_table(1_000_000, 4)
    yield reading("read CSV, 150 × 6", make_table(150, 4))
    yield reading("read CSV, 1,000,000 × 6", long)
    yield reading(
        "the same with ; and , and gaps", make_table(10**6, 4, 0.01), sep=";", decimal=","
    )
    yield reading("read CSV, 200 × 5,002", make_table(200, 5_000))
    short = long[:20_000]
    book = table_bytes(short, "xlsx")
    yield (
        "read xlsx, 20,000 × 6",
        lambda: ew.read_table(book),
        lambda: pd.read_excel(io.BytesIO(book), engine="calamine"),
    )
    yield (
        "write CSV, 1,000,000 × 6",
        lambda: table_bytes(long, "csv"),
        lambda: long.to_csv(index=False),
    )
    yield (
        "write xlsx, 20,000 × 6",
        lambda: table_bytes(short, "xlsx"),
        lambda: short.to_excel(io.BytesIO(), index=False),
    )


def main():
    rows = []
    for name, *sides in cases():
        ours, theirs = (min(seconds(work) for _ in range(2)) for work in sides)
        rows.append([name, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.1f}"])
    print_table(["task", "ours, s", "pandas, s", "ours ÷ pandas"], rows)


if __name__ == "__main__":
    main()
