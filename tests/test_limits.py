"""The real limits, at and just past their edges, in a process with capped memory and time."""

import subprocess
import sys

import pytest

from tests.support.server import ROOT

PROGRAM = r"""
import io, resource, zipfile
resource.setrlimit(resource.RLIMIT_DATA, (5 * 2**30, 5 * 2**30))
import linreg_core as lr

def refused(work, cause):
    try:
        work()
    except lr.InputError as error:
        assert cause in str(error), error
    else:
        raise AssertionError(f"not refused: {cause}")

def table(rows, columns):
    header = ",".join(f"c{n}" for n in range(columns))
    lines = [",".join(str((row + 1) * (n + 2) % 11) for n in range(columns)) + "\n" for row in range(10)]
    return (header + "\n" + "".join(lines) * (rows // 10) + "".join(lines[: rows % 10])).encode()

frame = lr.read_table(table(2_000_000, 3)).frame
assert lr.train(lr.Dataset(frame, "c0", ["c1", "c2"], degree=3)).outcome.status == "converged"
refused(lambda: lr.read_table(table(2_000_001, 3)), "2,000,000")

assert lr.read_table(table(20, 1_000)).frame.shape == (20, 1_000)
refused(lambda: lr.read_table(table(20, 1_001)), "1,000")

content = table(1_900_000, 27)
content = content[: content.rindex(b"\n", 0, 100 * 2**20) + 1].ljust(100 * 2**20, b"\n")
assert lr.read_table(content).frame.shape[1] == 27
refused(lambda: lr.read_table(content + b"\n"), "100 MB")

with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
    archive.writestr("[Content_Types].xml", "")
    archive.writestr("xl/workbook.xml", "")
    with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
        for _ in range(501):
            sheet.write(b" " * 2**20)
refused(lambda: lr.read_table(packed.getvalue()), "500 MB")

names = lr.generate(202).assign(kind=[f"k{n % 101}" for n in range(202)])
assert len(lr.Dataset(names[names.kind != "k0"], "y", ["kind"]).basis.terms) == 99
refused(lambda: lr.Dataset(names, "y", ["kind"]), "100 categories")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_each_limit_at_and_past_its_edge():
    result = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=ROOT, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
