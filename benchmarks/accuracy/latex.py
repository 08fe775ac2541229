"""The references of .bbl files that BibTeX writes, beside the text that pdfLaTeX prints from the same files."""

import re
import shutil
import subprocess
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

import ecrf
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Cells, Table
from ecrf.datatypes import Record

_LIBRARIES = [f"references/exports/plume/{name}.bib" for name in ("bibstring-unabbrev", "compiler", "crossrefs")]
# Each style, with the packages that it needs. The last five are in TeX Live's collection for publishers.
_STYLES = {
    **dict.fromkeys(("plain", "alpha", "abbrv", "unsrt", "ieeetr", "apalike", "amsplain", "siam"), "url"),
    **dict.fromkeys(("plainnat", "abbrvnat"), "url,natbib"),
    **dict.fromkeys(("IEEEtran", "splncs04", "elsarticle-num"), "url"),
    **dict.fromkeys(("ACM-Reference-Format", "apsrev4-2"), "url,natbib"),
}
_COMPARED_KEYS = ("author", "title", "container-title", "issued", "volume", "issue", "page", "publisher")
# Each item is printed on one line of a very wide page, after its key and without its label.
_DOCUMENT = r"""\documentclass{article}\usepackage{PACKAGES}
\usepackage[paperwidth=500cm,paperheight=300cm]{geometry}\pagestyle{empty}\begin{document}\raggedright
\renewenvironment{thebibliography}[1]{}{}\def\newblock{ }\def\bysame{---------}\def\newline{ }
\renewcommand\bibitem[2][]{\par\noindent KEY=\detokenize{#2}=\ignorespaces}\input{list.bbl}\end{document}"""


def write_list(folder: Path, style: str, libraries: list[Path]) -> dict[str, str]:
    """Have BibTeX write list.bbl, and return by key the text that pdfLaTeX prints for each item."""
    keys = re.findall(r"(?mi)^@(?!string)\w+\{([^,\s]+),", libraries[1].read_text(encoding="utf-8"))
    names = ",".join(str(path.with_suffix("")) for path in libraries)
    (folder / "list.aux").write_text(f"\\citation{{{','.join(keys)}}}\n\\bibstyle{{{style}}}\n\\bibdata{{{names}}}\n")
    (folder / "page.tex").write_text(_DOCUMENT.replace("PACKAGES", _STYLES[style]))
    for command in (["bibtex", "-min-crossrefs=999", "list"], ["pdflatex", "-interaction=batchmode", "page"]):
        subprocess.run(command, cwd=folder, capture_output=True, check=False)
    with pypdfium2.PdfDocument(folder / "page.pdf") as pdf:
        text = " ".join(page.get_textpage().get_text_range() for page in pdf)
    pieces = re.split(r"KEY=([^=\s]+)=", " ".join(text.split()))
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def compare(folder: Path, printed: dict[str, str]) -> Cells:
    """Give the shares of the printed items that the .bbl file gives with their key, and with the same fields."""
    parser = ecrf.load("citation")
    with warnings.catch_warnings(action="ignore"):
        found = {result.record.get("citation-key"): result for result in parser.extract_file(folder / "list.bbl")}
    pairs = [
        (found[key].record, result.record)
        for key, result in zip(printed, parser.extract_many(printed.values()), strict=True)
        if key in found
    ]
    same = sum(_summarise(ours) == _summarise(theirs) for ours, theirs in pairs)
    with_tex = sum(bool(re.search(r"[\\{}$]", result.text)) for result in found.values())
    return {
        "items": len(printed),
        "found, with key (%)": 100 * len(pairs) / len(printed),
        "same fields (%)": 100 * same / len(printed),
        "with TeX left": with_tex,
    }


def _summarise(record: Record) -> list[str]:
    """Reduce the fields to their letters and digits, since a PDF's text has other quotes and spaces."""
    texts = (unicodedata.normalize("NFKD", str(record.get(key, ""))) for key in _COMPARED_KEYS)
    return ["".join(filter(str.isalnum, text)) for text in texts]


def score_bbl(setting: Setting) -> Iterator[Table]:
    libraries = [setting.need(name).resolve() / name for name in _LIBRARIES]
    if not all(map(shutil.which, ("bibtex", "pdflatex", "kpsewhich"))):
        raise SkipJob("BibTeX and pdfLaTeX are not installed: install TeX Live")
    rows = {}
    for style in _STYLES:
        if subprocess.run(["kpsewhich", f"{style}.bst"], capture_output=True, check=False).returncode:
            setting.skipped.append(f"{style}.bst is not installed: install texlive-publishers")
            continue
        with TemporaryDirectory() as folder:
            rows[style] = compare(Path(folder), write_list(Path(folder), style, libraries))
    yield Table("A .bbl file beside its printed text", rows, decimals=1)
