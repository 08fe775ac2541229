"""Recognising files that cannot be read as plain text or as a library, so that the error says what to do instead."""

import re

from ecrf.errors import EcrfError

PDF_SIGNATURE = rb"(?s:.{0,1024}[\r\n])?(?:\xef\xbb\xbf)?[ \t]*%PDF-"
SAVE_AS_TEXT = "save it as plain text"
SAVE_AS_LIBRARY = "save a table as CSV, or export the library as BibTeX, RIS or CSL-JSON"

# Signatures, and the description of a file that starts with one. "{}" stands for one of the two remedies above.
_BINARY_FORMATS = {
    (b"PK\x03\x04",): "a zip archive or a document such as .docx, .xlsx or .odt; unpack it, or {}",
    (b"\xd0\xcf\x11\xe0",): "an Office document such as .doc or .xls; {}",
    (b"{\\rtf",): "an RTF document; {}",
    (b"%!PS",): "a PostScript file; convert it to PDF for `ecrf extract`, for example by ps2pdf",
    (b"SQLite format 3\0",): "a database; export its records from the program that made it",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"): "a picture; get its text by OCR, and {}",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"): "a compressed file; unpack it first",
}
# Bibliography formats of tagged lines, one group each: PubMed, EndNote, Web of Science, RefWorks, RIS and BibTeX. They
# are often saved as .txt, and if one were read as a list, each of its lines would pass for a reference.
_TAGGED_FORMATS = (
    r"(PMID- )|(%0 [A-Z])|(FN (?:Clarivate|Thomson|ISI)|PT [A-Z]\w*+\s++AU )|(RT [A-Z][\w ,]*+\r?\n[A-Z][A-Z1-9] )"
    r"|(TY  - )|(?:%[^\n]*+\s++)*+(@[A-Za-z]++ ?\{(?:[^\s,]++,|\s*+\w++\s*+=))"
)
_VENDORS = ("PubMed", "EndNote", "Web of Science", "RefWorks")  # the first four groups, which ecrf cannot import


def refuse_binary(head: bytes, name: str, remedy: str) -> None:
    """Raise `EcrfError` if a file's first bytes are those of a known format other than plain text."""
    if re.match(PDF_SIGNATURE, head):
        raise EcrfError(f"{name}: this is a PDF, where plain text is needed; `ecrf extract` reads papers")
    for signatures, description in _BINARY_FORMATS.items():
        if head.startswith(signatures):
            raise EcrfError(f"{name}: this is {description.format(remedy)}")


def refuse_tagged(head: str, name: str, *, importable_too: bool) -> None:
    """Raise `EcrfError` if a text starts like a bibliography format that ecrf cannot import.

    With `importable_too`, RIS and BibTeX are refused as well, because the caller needs plain text.
    """
    head = head.lstrip("\ufeff \t\r\n")
    group = (match.lastindex or 0) if (match := re.match(_TAGGED_FORMATS, head)) else 0
    if 0 < group <= len(_VENDORS):
        raise EcrfError(
            f"{name}: this is {_VENDORS[group - 1]}'s own format, which ecrf does not read; "
            "export the records as RIS, BibTeX or CSV, and give that to `ecrf db import`"
        )
    if group and importable_too:
        raise EcrfError(
            f"{name}: this is a BibTeX or RIS library, where plain text is needed; `ecrf db import` reads it"
        )
