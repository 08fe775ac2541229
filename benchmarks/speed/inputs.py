"""The inputs that several jobs time: a corpus if the data folder has it, and otherwise generated data of its shape."""

import json
import lzma
from pathlib import Path
from random import Random

from benchmarks.conll import Corpus, read_chunks
from benchmarks.generated import papers
from benchmarks.generated.chunks import write_chunks
from benchmarks.speed.timing import GENERATED
from benchmarks.suite.setting import CITATIONS, CONLL, DBLP, Setting
from training.mining.gold import lexicon_path, unpack_pages
from training.shared.sources import read_citations

CAMERAS = ("products/camera.tar.xz", "products/lexicons/camera.txt")


def load_chunks(setting: Setting) -> tuple[str, Corpus, Corpus]:
    """Return a description of the chunking data, and its training and test sets."""
    if setting.has(*CONLL):
        name, folder = "CoNLL-2000", (setting.data / CONLL[0]).parent
    else:
        name, folder = GENERATED, setting.folder("chunks")
        write_chunks(folder, setting.size(1000, 20), setting.size(1000, 20))
    train, test = read_chunks(folder / "train.txt"), read_chunks(folder / "test.txt")
    return f"{name}, {len(train[0]):,} + {len(test[0]):,} sentences", train, test


def load_references(setting: Setting) -> tuple[str, list[str]]:
    """Return a description of the data, and its distinct references, each on one line."""
    if setting.has(CITATIONS):
        name, texts = "labelled", [row["text"] for row in read_citations(setting.data)]
    else:
        name, texts = GENERATED, [example.text for example in papers.invent_references(setting.size(8000, 10))]
    distinct = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
    return f"{name}, {len(distinct):,} references", distinct


def load_records(setting: Setting, count: int) -> tuple[str, list[dict]]:
    """Return the data's name, and all of DBLP shuffled (its file is sorted by venue) or `count` invented records."""
    if not setting.has(DBLP):
        return GENERATED, papers.invent_records(setting.size(count, 100))
    with lzma.open(setting.data / DBLP, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    Random(0).shuffle(rows)
    return "DBLP", rows


def unpack_cameras(setting: Setting) -> tuple[Path, Path]:
    """Unpack the real camera pages, and return their folder and their lexicon."""
    return unpack_pages(setting.data, setting.folder("products"), ["camera"]), lexicon_path(setting.data, "camera")


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path
