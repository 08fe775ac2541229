"""Lists the files in a folder that a kind can read."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from ecrf.document.compressed import open_unpacked
from ecrf.document.detect import FILE_TYPES, MANUSCRIPT_KEYS, asset_folder_names, is_hidden, may_be_text
from ecrf.document.latex import LATEX_EXTENSIONS, is_tex_without_list
from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.formats.writers.table import format_of
from ecrf.text.plurals import name_first

if TYPE_CHECKING:
    from ecrf.extraction.kind import KindSpec

_File = TypeVar("_File")
# How each HTML file that any version of ecrf wrote starts: with a policy that lets it load nothing.
_REPORT_START = re.compile(
    rb"""<!DOCTYPE html>\s++<html lang="en">\s++<head>\s++(?:<meta (?:charset|name)=[^<>]*+>\s++)++"""
    rb"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-"""
)


def list_folder(
    folder: str, kind: KindSpec, skip: Iterable[str | os.PathLike[str]] = ()
) -> tuple[list[str], list[EcrfError]]:
    """List the plain texts, manuscripts and documents that a kind reads, at any depth. Also return what went wrong.

    Other files are left out with a warning, and those in `skip` without one.
    """
    file_types = {*kind.finders_by_file_type, *MANUSCRIPT_KEYS}
    ignored = set(map(os.path.realpath, skip))
    errors: list[EcrfError] = []
    wanted: list[str] = []
    skipped: list[str] = []
    tex_files: list[str] = []
    for file in walk_folder(folder, errors):
        if ignored and os.path.realpath(file) in ignored:
            continue
        if is_tex_without_list(file) or (file.lower().endswith(LATEX_EXTENSIONS) and not kind.reads_latex):
            tex_files.append(file)
            continue
        file_type = file_type_by_name(file)
        (wanted if file_type in file_types or (file_type is None and is_plain_text(file)) else skipped).append(file)
    *usual, last = dict.fromkeys(["plain text", *(each.noun for each in FILE_TYPES if each.key in file_types)])
    nouns = f"{', '.join(usual)} or {last}"
    tex_reason = (
        "LaTeX's files without a bibliography; give a paper's .bbl file or its PDF"
        if kind.reads_latex
        else f"LaTeX's files, which the kind {kind.name} cannot read; give a paper's PDF"
    )
    for files, reason in ((skipped, f"not {nouns}; name a file to have it read"), (tex_files, tex_reason)):
        if files:
            warnings.warn(f"{name_first(files)}: left out, as {reason}", EcrfWarning, 3)
    if not wanted and not errors:
        errors.append(InputError(f"{folder}: the folder holds no file that is {nouns}; check the path"))
    return wanted, errors


def list_libraries(
    files: Iterable[_File], encoding: str | None, on_error: Callable[[EcrfError], object] | None = None
) -> list[_File | str]:
    """Replace each folder by the libraries in it, at any depth. Its other files are left out with a warning.

    A folder that cannot be listed, or that holds no library, is an error, which is raised if there is no `on_error`.
    """
    from ecrf.formats.pair_table import is_pair_table  # Extracting needs no reader of libraries.
    from ecrf.formats.readers import detect_library

    listed: list[_File | str] = []
    for file in files:
        if not (isinstance(file, str) and os.path.isdir(file)):
            listed.append(file)
            continue
        errors: list[EcrfError] = []
        is_library = {
            path: not (file_type_by_name(path) or is_pair_table(path)) and detect_library(path, encoding)
            for path in walk_folder(file, errors)
        }
        if not (errors or any(is_library.values())):
            errors.append(InputError(f"{file}: the folder holds no library; `ecrf extract` reads papers and lists"))
        elif others := [path for path in is_library if not is_library[path] and not is_report(path)]:
            warnings.warn(f"{name_first(others)}: left out, as no library; name a file to have it read", EcrfWarning, 3)
        for error in errors:
            if not on_error:
                raise error
            on_error(error)
        listed += [path for path in is_library if is_library[path]]
    return listed


def file_type_by_name(path: str) -> str | None:
    """Return the key of the type of document that a path's extension names, such as "pdf"."""
    return next((each.key for each in FILE_TYPES if path.lower().endswith(each.extensions)), None)


def is_plain_text(path: str) -> bool:
    """Whether the extension names neither a structured format, such as BibTeX, nor an image or the like."""
    return format_of(path) in (None, "text") and may_be_text(path)


def is_report(path: str) -> bool:
    """Whether a file, compressed or not, is a page that ecrf wrote."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return holds_report(file, path)
    return False


def holds_report(file: BinaryIO, name: str) -> bool:
    """Whether a seekable stream, compressed or not, is a page that ecrf wrote."""
    with suppress(EcrfError):
        return bool(_REPORT_START.match(open_unpacked(file, name).read(1024)))
    return False


def walk_folder(top: str, errors: list[EcrfError]) -> Iterator[str]:
    """Yield the files in order of name, without hidden ones or what a browser saves beside a page.

    Links to folders are not followed, as they may form a loop.
    """

    def note_unreadable(error: OSError) -> None:
        remedy = "make it readable" if os.path.isdir(error.filename) else "check the path"
        errors.append(InputError(f"{error.filename}: cannot list the folder ({error.strerror}); {remedy}"))

    for folder, folders, names in os.walk(top, onerror=note_unreadable):
        beside = asset_folder_names(names)
        folders[:] = sorted(name for name in folders if not is_hidden(name) and name not in beside)
        paths = (os.path.join(folder, name) for name in sorted(names) if not is_hidden(name))
        # Opening a named pipe would wait for ever. A broken link stays, to be reported.
        yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))
