"""Which format a library is in."""

import re

from ecrf.document.unsupported import refuse_tagged
from ecrf.errors import EcrfError
from ecrf.formats.readers.source import Source, is_fence

_HEAD_CHARACTERS = 1 << 16
_EXTENSIONS = {
    **{"bib": "bibtex", "bibtex": "bibtex", "ris": "ris", "csv": "csv", "tsv": "csv"},
    **{"jsonl": "jsonl", "ndjson": "jsonl", "json": "csl", "xml": "dblp"},
}
_SIGNATURES = {
    "bibtex": r"@[A-Za-z]++[ \t]*+[{(]",
    "ris": r"(?i:TY)[ \t\xa0]{0,4}[-–—]",
    "csl": r'\[\s*+[{\]]|\{[ \t]*+\n\s*+"',
    "jsonl": r'\{[ \t]*+"',
    "dblp": r"<(?:\?xml|!DOCTYPE dblp|dblp)",
}
_CONTROL_CHARACTERS = r"[\x00-\x08\x0e-\x1a]"


def detect_format(source: Source) -> str:
    """By how the text starts; else by the extension; else by what starts a line, after comments or a preface."""
    head = ""
    for chunk in source.chunks():
        head = (head + chunk).lstrip()
        if len(head) >= _HEAD_CHARACTERS:
            break
    if not head:
        raise EcrfError(f"{source.name}: there is no text in it; check that it was saved")
    if len(re.findall(_CONTROL_CHARACTERS, head)) > 2 + len(head) // 20:
        raise EcrfError(
            f"{source.name}: this is binary data, or text in an unusual encoding; "
            "export the library as BibTeX, RIS, CSL-JSON or CSV, or name its encoding with --encoding"
        )
    refuse_tagged(head, source.name, importable_too=False)
    head = head.partition("\n")[2].lstrip() if is_fence(head.partition("\n")[0]) else head
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return name
    extension = re.sub(r"\.(?:gz|xz|bz2)$", "", source.name.lower()).rpartition(".")[2]
    later = (name for name in ("bibtex", "ris") if re.search(rf"\n[ \t]*+(?:{_SIGNATURES[name]})", head))
    return _EXTENSIONS.get(extension) or next(later, "csv")
