"""Opening a manuscript, and telling by its content which reader it needs."""

import io
import re
from pathlib import Path
from typing import BinaryIO

from ecrf.document.office.manuscript import Manuscript
from ecrf.document.text import CHUNK_BYTES, translate_read_errors
from ecrf.document.unsupported import OLD_OFFICE_SIGNATURE, RTF_SIGNATURE, SAVE_AS_TEXT, refuse_binary
from ecrf.errors import InputError, LimitError, source_name
from ecrf.limits import MAX_RTF_BYTES


def read_manuscript(file: bytes | Path, source: str | None, *, max_paragraphs: int | None = None) -> Manuscript:
    """Read a .docx, .odt or .rtf file, given as bytes or a path. `source` is what messages call it.

    With `max_paragraphs`, reading stops soon after that many, so that the time does not depend on the file's length.
    """
    name = source_name(source, "the input" if isinstance(file, bytes) else str(file))
    with translate_read_errors(name), io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as stream:
        head = stream.read(CHUNK_BYTES)
        if head.startswith(b"PK"):
            return _read_archive(stream, name, max_paragraphs)
        if re.match(RTF_SIGNATURE, head):
            from ecrf.document.office.rtf import read_rtf

            if stream.seek(0, io.SEEK_END) > MAX_RTF_BYTES:
                raise LimitError(f"{name}: it has more than {MAX_RTF_BYTES >> 20} MB; save it as .docx")
            stream.seek(head.index(b"{"))
            return read_rtf(stream.read(), name, max_paragraphs)
    if not head:
        raise InputError(f"{name}: the file is empty; check that it was saved")
    if head.startswith(OLD_OFFICE_SIGNATURE):  # Word wraps an encrypted document in its old format.
        raise InputError(f"{name}: the document is encrypted, or is an old .doc; save it as .docx, without a password")
    refuse_binary(head, name, SAVE_AS_TEXT)
    raise InputError(f"{name}: it is damaged, or is no word processor's document; if it is plain text, name it .txt")


def _read_archive(stream: BinaryIO, name: str, max_paragraphs: int | None) -> Manuscript:
    from ecrf.document.office.archive import Archive  # RTF needs neither zipfile nor lxml.

    archive = Archive(stream, name)
    if "content.xml" in archive or "mimetype" in archive:
        from ecrf.document.office.odt import read_odt

        return read_odt(archive, max_paragraphs)
    if "_rels/.rels" in archive or "word/document.xml" in archive:
        from ecrf.document.office.docx import read_docx

        return read_docx(archive, max_paragraphs)
    raise InputError(f"{name}: this is a zip archive, and no word processor's document; unpack it")
