"""StableHLO's own test programs. A sample runs by default, and the rest with --models."""

import re
import tarfile
import zlib
from pathlib import Path

import pytest

from mps_cpu.stablehlo import to_generic
from support.tools import SHARED_DIR

ARCHIVE = SHARED_DIR / "stablehlo" / "testdata.tar.xz"
SAMPLE_ONE_IN = 12
STATUSES = {
    name: int(status)
    for line in Path(__file__).with_name("exceptions.txt").read_text().splitlines()
    if line and not line.startswith("#")
    for name, status in [line.split()]
}


def list_programs():
    if not ARCHIVE.exists():
        return
    with tarfile.open(ARCHIVE) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            name = Path(member.name).stem
            is_sampled = zlib.crc32(name.encode()) % SAMPLE_ONE_IN == 0
            marks = () if is_sampled else pytest.mark.full_suite
            yield pytest.param(name, archive.extractfile(member).read(), id=name, marks=marks)


@pytest.mark.parametrize(("name", "text"), list(list_programs()))
def test_program_passes_its_own_checks(name, text, mps_run, write_model):
    status = 3 if re.search(rb"complex<f64>", text) else STATUSES.get(name, 0)
    done = mps_run(write_model(to_generic(text)), status=status)
    assert status != 2 or "check.expect" in done.stderr
