import sys

import pytest

from benchmarks.speed import integration
from benchmarks.speed.cores import Times


def test_the_least_times_are_compared():
    serial = [(Times(6, 6, 0), b"a"), (Times(7, 7, 0), b"a")]
    cells = integration._compare(serial, [(Times(4, 3, 5), b"a"), (Times(5, 2, 6), b"a")])
    assert (cells["ratio"], cells["the writer's share, %"], cells["limit"]) == (1.5, 29, 3)
    with pytest.raises(RuntimeError, match="another result"):
        integration._compare(serial, [(Times(4, 3, 5), b"b")])


@pytest.mark.skipif(sys.platform == "win32", reason="commands are timed on POSIX only")
def test_an_imports_digest_follows_its_content(tiny):
    _, library = integration._write_library(tiny, tiny.scratch)
    whole = integration._import(library)[1]
    library.write_text(library.read_text("utf-8").partition("\n")[2], "utf-8")
    assert integration._import(library)[1] != whole
