"""Recognising files that cannot be read as plain text or as a library, so that the error says what to do instead."""

import re

from ecrf.errors import EcrfError

PDF_SIGNATURE = rb"(?s:.{0,1024}[\r\n])?(?:\xef\xbb\xbf)?[ \t]*%PDF-"
_WORKBOOK_PART = rb"(?s)PK\x03\x04.{26}xl/"  # a zip archive's header for a file in the folder "xl"
SAVE_AS_TEXT = "save it as plain text"
SAVE_AS_LIBRARY = "save a table as .xlsx or CSV, or export the library as BibTeX, RIS or CSL-JSON"

# Signatures, and the description of a file that starts with one. "{}" stands for one of the two remedies above.
_BINARY_FORMATS = {
    (b"PK\x03\x04",): "a zip archive or a document such as .docx, .odt or .ods; unpack it, or {}",
    (b"\xd0\xcf\x11\xe0",): "an Office document such as .doc or .xls, or one with a password; {}",
    (b"{\\rtf",): "an RTF document; {}",
    (b"%!PS",): "a PostScript file; convert it to PDF for `ecrf extract`, for example by ps2pdf",
    (b"SQLite format 3\0",): "a database; export its records from the program that made it",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"): "a picture; get its text by OCR, and {}",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"): "a compressed file; unpack it first",
}
# How bibliography formats of tagged lines begin. They are often saved as .txt, and if one were read as a list, each of
# its lines would pass for a reference. A format that gains a reader moves from the first table to the second.
_WITHOUT_READER = {
    "PubMed": r"PMID- ",
    "EndNote": r"%0 [A-Z]",
    "Web of Science": r"FN (?:Clarivate|Thomson|ISI)|PT [A-Z]\w*+\s++AU ",
    "RefWorks": r"RT [A-Z][\w ,]*+\r?\n[A-Z][A-Z1-9] ",
}
_IMPORTABLE = {
    "BibTeX": r"(?:%[^\n]*+\s++)*+@[A-Za-z]++ ?\{(?:[^\s,]++,|\s*+\w++\s*+=)",
    "RIS": r"TY  - ",
}


def refuse_binary(head: bytes, name: str, remedy: str) -> None:
    """Raise `EcrfError` if a file's first bytes are those of a known format other than plain text."""
    if re.match(PDF_SIGNATURE, head):
        raise EcrfError(f"{name}: this is a PDF, where plain text is needed; `ecrf extract` reads papers")
    if head.startswith(b"PK") and re.search(_WORKBOOK_PART, head):
        raise EcrfError(f"{name}: this is an Excel workbook; `ecrf db import` reads it, as an uncompressed .xlsx file")
    for signatures, description in _BINARY_FORMATS.items():
        if head.startswith(signatures):
            raise EcrfError(f"{name}: this is {description.format(remedy)}")


def refuse_tagged(head: str, name: str, *, importable_too: bool) -> None:
    """Raise `EcrfError` if a text starts like a bibliography format that ecrf cannot import.

    With `importable_too`, RIS and BibTeX are refused as well, because the caller needs plain text.
    """
    head = head.lstrip("\ufeff \t\r\n")
    for vendor, start in _WITHOUT_READER.items():
        if re.match(start, head):
            raise EcrfError(
                f"{name}: this is {vendor}'s own format, which ecrf does not read; "
                "export the records as RIS, BibTeX or CSV, and give that to `ecrf db import`"
            )
    if importable_too and any(re.match(start, head) for start in _IMPORTABLE.values()):
        formats = " or ".join(_IMPORTABLE)
        raise EcrfError(f"{name}: this is a {formats} library, where plain text is needed; `ecrf db import` reads it")
