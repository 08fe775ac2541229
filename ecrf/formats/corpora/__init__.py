"""Readers of labelled corpora, from which models are trained and evaluated.

Start with `read_corpus`, which detects the format: AnyStyle's XML (tagged_xml.py), Cora's tagged lines
(tagged_lines.py) or JSON Lines of spans (span_lines.py). The two tagged formats build their examples with pieces.py.
"""

import itertools
import os
import re
from collections.abc import Iterator

from ecrf.datatypes import Example
from ecrf.document.compressed import open_unpacked
from ecrf.document.text import read_lines, translate_read_errors
from ecrf.errors import InputError
from ecrf.formats.corpora.span_lines import read_span_lines
from ecrf.formats.corpora.tagged_lines import read_tagged_lines
from ecrf.formats.corpora.tagged_xml import read_tagged_xml

__all__ = ["read_corpus"]


def read_corpus(path: str | os.PathLike[str], *, encoding: str | None = None) -> list[Example]:
    """Read the examples of a corpus, which may be compressed. Labels keep the names that the file gives them."""
    name = os.fspath(path)
    numbered = ((number, line) for number, line in enumerate(_read_corpus_lines(name, encoding), 1) if line.strip())
    if (first := next(numbered, None)) is None:  # it has only terminal codes, or byte-order marks
        raise InputError(f"{name}: there is no text in it; check that it was saved")
    lines = itertools.chain([first], numbered)
    if re.match(r"\s*<(\?xml|!|dataset\b|sequence\b)", first[1]):
        examples = read_tagged_xml(lines, name)
    elif re.match(r"\s*(\{|\[\s*(\{|$))", first[1]):
        examples = read_span_lines(lines, name)
    else:
        examples = read_tagged_lines(lines, name)
    if not examples:
        raise InputError(f"{name}: the corpus holds no examples; add some, or leave the file out")
    return examples


def _read_corpus_lines(name: str, encoding: str | None) -> Iterator[str]:
    with translate_read_errors(name), open(name, "rb") as file:
        yield from read_lines(open_unpacked(file, name) if file.seekable() else file, encoding=encoding, name=name)
