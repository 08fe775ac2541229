"""Recognising LaTeX: a text that holds a bibliography, and the files of a project that hold none."""

import os

from ecrf.limits import MAX_LATEX_CHARACTERS
from ecrf.text.patterns import lazy

LATEX_EXTENSIONS = (".tex", ".ltx", ".bbl")
# The start of a list or of an entry: LaTeX's own, harvard's, amsrefs' or biblatex's.
LIST_SIGN = lazy(
    r"\\(?:begin ?\{\w{0,9}thebibliography\}|(?:bib|harvard)item[ \t]*+(?:[\[{%]|$)"
    r"|(?:bib|entry)\{[^{}]++\}\{[A-Za-z]++\}\{)"
)
DOCUMENT_SIGN = lazy(
    r"[ \t]*+(?:\\(?:document(?:class|style) ?[\[{]|begin\{document\}|bibliography\{|printbibliography\b)"
    r"|% \$ biblatex auxiliary file)"
)
_SUPPORT_EXTENSIONS = (
    *(".aux", ".blg", ".bcf", ".run.xml", ".toc", ".lof", ".lot", ".fls", ".fdb_latexmk", ".synctex", ".synctex.gz"),
    *(".dvi", ".xdv", ".nav", ".snm", ".sty", ".cls", ".clo", ".bst", ".bbx", ".cbx", ".dtx", ".tikz", ".pgf"),
)
_SHARED_EXTENSIONS = (".log", ".out", ".idx", ".ind", ".ilg", ".spl")  # TeX's only if its source is beside them


def is_tex_without_list(path: str) -> bool:
    """Whether a file belongs to a LaTeX project but holds no bibliography, as a chapter, a style or a log does."""
    stem, extension = os.path.splitext(path)
    if extension.lower() in _SHARED_EXTENSIONS:
        return os.path.isfile(f"{stem}.tex")
    if extension.lower() not in (".tex", ".ltx"):
        return path.lower().endswith(_SUPPORT_EXTENSIONS)
    try:
        with open(path, "rb") as file:
            source = file.read(MAX_LATEX_CHARACTERS).replace(b"\0", b"").decode("latin-1")  # UTF-16 has the zeros.
    except OSError:
        return False  # The reader will report it.
    return not any(LIST_SIGN.search(line) for line in source.splitlines() if not line.lstrip().startswith("%"))
