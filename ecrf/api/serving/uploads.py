"""Names uploaded files as sources of a database.

An upload's own name says little: many different files are called export.ris, and a browser calls one file both
export.ris and "export (1).ris". So an upload is known by its content. The same bytes are one source under any name, and
add nothing the second time. Other bytes are another source, and never replace what is stored.
"""

from hashlib import blake2b
from typing import BinaryIO

from ecrf.database.sources import make_upload_name, strip_upload_prefixes

__all__ = ["name_upload", "strip_upload_prefixes"]

_CHUNK_BYTES = 1 << 20
_LONGEST_NAME = 200  # characters; every mention repeats its source's name


def name_upload(stream: BinaryIO, name: str) -> str:
    """Return the source under which to store a seekable stream, such as "upload:5d41402abc4b2a76/export.ris".

    Give it in place of the name, as in `database.import_file((stream, source))`, or as a result's source. The stream is
    left at its start. `strip_upload_prefixes` turns the source, or a message about it, back to the file's name.
    """
    digest = blake2b()
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES):
        digest.update(chunk)
    stream.seek(0)
    file_name = "".join(filter(str.isprintable, name.replace("\\", "/").rpartition("/")[2])).strip()
    return make_upload_name(digest.digest(), file_name[-_LONGEST_NAME:] or "unnamed")
