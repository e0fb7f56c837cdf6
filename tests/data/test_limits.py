import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from eac_widgets.data import limits

# Lets the reader grow by far less than any of these tables would need.
CAPPED = """
import os, resource, sys
import eac_widgets as ew
read_table = ew.read_table
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000,) * 2)
for path in sys.argv[1:]:
    try:
        read_table(path)
    except ValueError as error:
        print(error)
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1000)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's limits on memory.")
@pytest.mark.slow
def test_files_past_a_limit_are_refused_within_a_cap_on_memory_and_time(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(5 * limits.MAX_FILE_BYTES)
    (tmp_path / "b.csv").write_bytes(b"1,2\n" * (limits.MAX_ROWS + 2))
    (tmp_path / "c.csv").write_bytes((b"1," * limits.MAX_COLUMNS + b"1\n") * 3)
    pd.DataFrame({"x": np.zeros(limits.MAX_ROWS + 1, bool)}).to_parquet(tmp_path / "d.parquet")
    with xlsxwriter.Workbook(tmp_path / "e.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(1_000_000, 16_000, 1)

    command = [sys.executable, "-c", CAPPED, *sorted(tmp_path.iterdir())]
    *messages, grown_mb = subprocess.check_output(command, text=True).splitlines()
    causes = ["1,000 MB", "rows; the limit", "columns; the limit", "rows; the limit", "limit"]
    assert all(cause in message for cause, message in zip(causes, messages, strict=True))
    assert int(grown_mb) < 300
