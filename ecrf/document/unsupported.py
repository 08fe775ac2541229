"""Recognising files that cannot be read as plain text or as a library, so that the error says what to do instead."""

import re

from ecrf.errors import InputError

PDF_SIGNATURE = rb"(?s:.{0,1024}[\r\n])?(?:\xef\xbb\xbf)?[ \t]*%PDF-"
# In a zip archive, a file's name follows 30 bytes of header. An OpenDocument file starts with its type, uncompressed.
DOCX_SIGNATURE = rb"(?s)(?=PK\x03\x04).*?PK\x03\x04.{26}word/"
ODT_SIGNATURE = rb"(?s)PK\x03\x04.{26}mimetype.{0,100}?application/vnd\.oasis\.opendocument\.text"
RTF_SIGNATURE = rb"(?:\xef\xbb\xbf)?\s*+\{\\(?:rtf|pard\b)"  # pandoc writes bare paragraphs unless told otherwise
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PART = rb"(?s)PK\x03\x04.{26}xl/"  # a zip archive's header for a file in the folder "xl"
SAVE_AS_TEXT = "save it as plain text"
_SAVE_AS_DOCUMENT = "save it as .docx or plain text, without a password"
SAVE_AS_LIBRARY = "save a table as .xlsx or CSV, or export the library as BibTeX, RIS or CSL-JSON"

# Signatures, and the description of a file that starts with one. "{}" stands for one of the two remedies above.
_BINARY_FORMATS = {
    (b"PK\x03\x04",): "a zip archive or a document such as .docx, .odt or .ods; unpack it, or {}",
    (OLD_OFFICE_SIGNATURE,): "an old Office document such as .doc or .xls, or one with a password; {}",
    (b"{\\rtf",): "an RTF document; `ecrf extract citation` reads it, or {}",
    (b"%!PS",): "a PostScript file; convert it to PDF for `ecrf extract`, for example by ps2pdf",
    (b"SQLite format 3\0",): "a database; export its records from the program that made it",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"): "a picture; get its text by OCR, and {}",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"): "a compressed file; unpack it first",
}
_XML_PROLOGUE = r"(?:<[?!][^<]*+){0,50}"
# How the formats of libraries begin. They are often saved as .txt, and if one were read as a list, each of its lines
# would pass for a reference. The readers of libraries tell the formats apart by most of these patterns too.
LIBRARY_STARTS = {
    "BibTeX": r"(?:%[^\n]*+\s++)*+@[A-Za-z]++ ?\{(?:[^\s,]++,|\s*+\w++\s*+=)",
    "RIS": r"TY  - ",
    "PubMed": r"PMID ?-[ \t\xa0]",
    "EndNote": r"%0[ \t][A-Z]|(?:%[A-Z][ \t][^\n]{0,5000}+\n\s*+){2}%[A-Z0-9][ \t]",
    "Web of Science": (
        r"FN (?:Clarivate|Thomson|ISI|[^\n]{0,200}+\s++VR 1)|PT [A-Z]\w*+ *+[\r\n]\s*+[A-Z][A-Z1-9] (?! ?-)"
    ),
    "RefWorks": r"RT [A-Z][\w ,/]{0,60}+[\r\n]\s*+[A-Z][A-Z1-9] ",
    "PubMed XML": rf"{_XML_PROLOGUE}<Pubmed(?:ArticleSet|Article|BookArticle)[\s>/]",
    "EndNote XML": rf"{_XML_PROLOGUE}(?:<xml>\s*+<records[\s>/]|<records>\s*+<record>\s*+<(?:database|ref-type))",
    "DBLP": rf"{_XML_PROLOGUE}<dblp[\s>/]",
}
_TEI_START = rf"{_XML_PROLOGUE}<(?:\w++:)?(?:TEI|teiCorpus|listBibl|biblStruct)[\s>/]"


def refuse_binary(head: bytes, name: str, remedy: str) -> None:
    """Raise `EcrfError` if a file's first bytes are those of a known format other than plain text."""
    if re.match(PDF_SIGNATURE, head):
        raise InputError(f"{name}: this is a PDF, where plain text is needed; `ecrf extract` reads papers")
    if head.startswith(b"PK") and re.search(_WORKBOOK_PART, head):
        raise InputError(f"{name}: this is an Excel workbook; `ecrf db import` reads it, as an uncompressed .xlsx file")
    if re.match(DOCX_SIGNATURE, head) or re.match(ODT_SIGNATURE, head):
        raise InputError(f"{name}: this is a manuscript; `ecrf extract citation` reads it, and --save stores its works")
    if head.startswith(OLD_OFFICE_SIGNATURE) and remedy == SAVE_AS_TEXT:
        remedy = _SAVE_AS_DOCUMENT
    for signatures, description in _BINARY_FORMATS.items():
        if head.startswith(signatures):
            raise InputError(f"{name}: this is {description.format(remedy)}")


def refuse_tagged(head: str, name: str) -> None:
    """Raise `EcrfError` if a text starts like a library, because the caller needs plain text."""
    head = head.lstrip("\ufeff \t\r\n")
    refuse_tei(head, name, "give the paper or its list itself, or what `ecrf extract` writes with -f xml or -f jsonl")
    for format, start in LIBRARY_STARTS.items():
        if re.match(start, head):
            raise make_library_error(name, format)


def make_library_error(name: str, format: str) -> InputError:
    """Make the error for a library that was given where plain text is needed."""
    return InputError(f"{name}: this is a library ({format}), where plain text is needed; `ecrf db import` reads it")


def refuse_tei(head: str, name: str, remedy: str) -> None:
    """Raise `InputError` if a text starts like TEI."""
    if re.match(_TEI_START, head):
        raise InputError(f"{name}: this is TEI, which ecrf writes but does not read; {remedy}")
