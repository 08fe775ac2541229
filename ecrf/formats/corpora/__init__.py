"""Readers of labelled corpora: tagged XML, tagged lines and JSON Lines of spans."""

import gzip
import itertools
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO, cast

from ecrf.document.text import read_lines
from ecrf.errors import EcrfError
from ecrf.formats.corpora.span_lines import read_span_lines
from ecrf.formats.corpora.tagged_lines import read_tagged_lines
from ecrf.formats.corpora.tagged_xml import read_tagged_xml
from ecrf.results import Example

__all__ = ["read_corpus"]


def read_corpus(path: str | os.PathLike[str], *, encoding: str | None = None) -> list[Example]:
    """Read a corpus, which may be compressed (.xz, .gz). Its content tells the format. Labels keep the file's names."""
    name = os.fspath(path)
    numbered = ((number, line) for number, line in enumerate(_lines(name, encoding), 1) if line.strip())
    first = next(numbered)  # read_lines refuses a file without text
    lines = itertools.chain([first], numbered)
    if re.match(r"\s*<(\?xml|!|dataset\b|sequence\b)", first[1]):
        examples = read_tagged_xml(lines, name)
    elif re.match(r"\s*(\{|\[\s*(\{|$))", first[1]):
        examples = read_span_lines(lines, name)
    else:
        examples = read_tagged_lines(lines, name)
    if not examples:
        raise EcrfError(f"{name}: the corpus holds no examples; add some, or leave the file out")
    return examples


def _lines(name: str, encoding: str | None) -> Iterator[str]:
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in (".xz", ".gz") or not (os.path.isfile(name) and os.access(name, os.R_OK)):
        yield from read_lines(name, encoding=encoding)
        return
    try:
        with lzma.open(name) if suffix == ".xz" else gzip.open(name) as stream:
            yield from read_lines(cast(BinaryIO, stream), encoding=encoding, name=name)
    except (EOFError, lzma.LZMAError, zlib.error):
        raise EcrfError(f"{name}: the {suffix} file is damaged or cut short; fetch or compress it again") from None
