"""Files that are given in place of a text or a library, and what to say of them."""

import re

from ecrf.errors import EcrfError

PDF_SIGNATURE = rb"(?s:.{0,1024}[\r\n])?(?:\xef\xbb\xbf)?[ \t]*%PDF-"
SAVE_AS_TEXT = "save it as plain text"
SAVE_AS_LIBRARY = "save a table as CSV, or export the library as BibTeX, RIS or CSL-JSON"

# By their first bytes. "{}" stands for one of the two remedies above.
_BINARY = {
    (b"PK\x03\x04",): "a zip archive or a document such as .docx, .xlsx or .odt; unpack it, or {}",
    (b"\xd0\xcf\x11\xe0",): "an Office document such as .doc or .xls; {}",
    (b"{\\rtf",): "an RTF document; {}",
    (b"%!PS",): "a PostScript file; convert it to PDF for `ecrf extract`, for example by ps2pdf",
    (b"SQLite format 3\0",): "a database; export its records from the program that made it",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"): "a picture; get its text by OCR, and {}",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"): "a compressed file; unpack it first",
}
# Services save these as .txt too. Read as a list, each of their lines would pass for a reference.
_TAGGED = (
    r"(PMID- )|(%0 [A-Z])|(FN (?:Clarivate|Thomson|ISI)|PT [A-Z]\w*+\s++AU )|(RT [A-Z][\w ,]*+\r?\n[A-Z][A-Z1-9] )"
    r"|(TY  - )|(?:%[^\n]*+\s++)*+(@[A-Za-z]++ ?\{(?:[^\s,]++,|\s*+\w++\s*+=))"
)
_OWNERS = ("PubMed", "EndNote", "Web of Science", "RefWorks")  # of the first groups


def refuse_binary(start: bytes, name: str, remedy: str) -> None:
    if re.match(PDF_SIGNATURE, start):
        raise EcrfError(f"{name}: this is a PDF, where plain text is needed; `ecrf extract` reads papers")
    for signatures, description in _BINARY.items():
        if start.startswith(signatures):
            raise EcrfError(f"{name}: this is {description.format(remedy)}")


def refuse_tagged(start: str, name: str, *, importable_too: bool) -> None:
    """Refuse a library of tagged lines that ecrf cannot import and, if asked, one that it can."""
    start = start.lstrip("\ufeff \t\r\n")
    if not start.startswith(("PMID", "%", "FN ", "PT ", "RT ", "TY ", "@")):  # spares compiling the pattern
        return
    group = (match.lastindex or 0) if (match := re.match(_TAGGED, start)) else 0
    if 0 < group <= len(_OWNERS):
        raise EcrfError(
            f"{name}: this is {_OWNERS[group - 1]}'s own format, which ecrf does not read; "
            "export the records as RIS, BibTeX or CSV, and give that to `ecrf db import`"
        )
    if group and importable_too:
        raise EcrfError(
            f"{name}: this is a BibTeX or RIS library, where plain text is needed; `ecrf db import` reads it"
        )
