"""Downloads of CoNLL-2000 and Cora, each pinned by its commit and checksum."""

import hashlib
import os
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from benchmarks.suite.setting import CONLL, CORA

TIMEOUT = 60  # seconds of silence
_NLP = "https://raw.githubusercontent.com/teropa/nlp/f89bc5a15b516208de1cfe2abe9692b7ed9a43e2"
_PARSCIT = "https://raw.githubusercontent.com/knmnyn/ParsCit/120a7583012ab5a6e11e73d89a98c65b649dd6e7"


class DownloadError(Exception):
    """A source could not be fetched or saved. The message gives the remedy."""

    pass


@dataclass(frozen=True)
class Source:
    file: str  # in the data folder
    url: str
    size: int
    sha256: str


SOURCES = (
    Source(
        CONLL[0],
        f"{_NLP}/resources/corpora/conll2000/train.txt",
        2_842_164,
        "82033cd7a72b209923a98007793e8f9de3abc1c8b79d646c50648eb949b87cea",
    ),
    Source(
        CONLL[1],
        f"{_NLP}/resources/corpora/conll2000/test.txt",
        639_396,
        "73b7b1e565fa75a1e22fe52ecdf41b6624d6f59dacb591d44252bf4d692b1628",
    ),
    Source(
        CORA,
        f"{_PARSCIT}/doc/cora.tagged.txt",
        133_831,
        "491e0eed43aed3239b3bb986a98ea5712e29de1bc604cfbc0f2b243b2e444e9f",
    ),
)


def fetch(source: Source, data: Path) -> bool:
    """Download a source unless it is already there, and return whether it was downloaded.

    The file appears only once it is complete and checked. A different file in its place is never replaced.
    """
    path = data / source.file
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.unfinished")
    try:
        if path.exists():
            if hashlib.sha256(path.read_bytes()).hexdigest() != source.sha256:
                raise DownloadError(f"{path} is not the pinned file: move it away, and download again")
            return False
        content = _download_and_check(source)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            unfinished.write_bytes(content)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise DownloadError(f"cannot save {path}: {error.strerror}: choose another data folder") from None
    return True


def _download_and_check(source: Source) -> bytes:
    try:
        with urlopen(source.url, timeout=TIMEOUT) as response:
            content = response.read(source.size + 1)
    except (OSError, HTTPException) as error:
        cause = str(error)
    else:
        if hashlib.sha256(content).hexdigest() == source.sha256:
            return content
        short = len(content) < source.size
        cause = f"it ended after {len(content):,} of {source.size:,} bytes" if short else "its checksum is wrong"
    raise DownloadError(f"cannot fetch {source.url}: {cause}; try again, or put a copy at {source.file}")
