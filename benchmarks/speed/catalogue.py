"""Speed of turning shops' pages into offers and a catalogue. Whole commands are timed, so that no cache is warm."""

from collections.abc import Iterator

from benchmarks.generated import pages
from benchmarks.speed.timing import GENERATED, command_timer, floor_table, race
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from training.mining.gold import unpack_pages

_MODERN = "products/modern.tar.xz"
# extruct's other syntaxes, such as RDFa, take it thirty times as long, and ecrf does not read them.
_EXTRUCT = """
import pathlib, sys, extruct
for path in pathlib.Path(sys.argv[1]).rglob("*.html"):
    print(extruct.extract(path.read_bytes(), syntaxes=["json-ld", "microdata", "opengraph"], errors="ignore"))
"""


def time_catalogue(setting: Setting) -> Iterator[Table]:
    if not setting.has_peer("extruct"):
        return
    if setting.has(_MODERN):
        name, folder = "modern", unpack_pages(setting.data, setting.folder("products"), ["modern"]) / "modern"
    else:
        name, folder = GENERATED, setting.folder("crawl")
        pages.write_crawl(folder, setting.size(90, 3))
    ours = {
        "the `catalogue` command": command_timer("-m", "ecrf", "catalogue", folder),
        "the `extract product` command": command_timer("-m", "ecrf", "extract", "product", folder),
    }
    count = sum(1 for _ in folder.rglob("*.html"))
    times = race(ours, command_timer("-c", _EXTRUCT, folder))
    yield floor_table(times, f"{name}, {count} pages", "extruct: JSON-LD, microdata and OpenGraph")
