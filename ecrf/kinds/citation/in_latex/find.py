"""Finding the references in a LaTeX source, each with its citation key."""

import warnings
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Record
from ecrf.document.latex import DOCUMENT_SIGN, LATEX_EXTENSIONS
from ecrf.errors import EcrfWarning, InputError, LimitError, source_name
from ecrf.extraction.stated import StatedBlock
from ecrf.kinds.citation.in_latex import entries
from ecrf.kinds.citation.in_latex.expansion import Expander, Link
from ecrf.kinds.citation.in_latex.items import Stretch, cut_stretches, print_text, split_item, strip_comments
from ecrf.kinds.citation.in_latex.tokens import OverBudgetError
from ecrf.limits import MAX_LATEX_CHARACTERS
from ecrf.text.identifiers import parse_doi, search_doi
from ecrf.text.patterns import lazy

_NAMES_LIBRARY = lazy(r"\\(?:bibliography ?\{|printbibliography|addbibresource)")
_PROSE_LINE = lazy(r"(?m)^[^\\{}%\n]*?[^\W\d_]{2}[^\\{}%\n]*+$")
_MAX_NAMED = 5  # lines or commands, in a warning


def find_in_latex(lines: Iterable[str], source: str | None, first_line: int = 1) -> Iterator[StatedBlock]:
    """Yield a block for each item of the bibliographies in a source. Raises `EcrfError` if it has none."""
    reader = _Reader(source)
    latex = "\n" * (first_line - 1) + _join_lines(lines, reader.name)
    number = 0
    for number, (text, stated, is_whole) in enumerate(reader.read(latex), 1):
        yield StatedBlock(text, source, number, stated=stated, is_whole=is_whole)
    if not number:
        raise InputError(f"{reader.name}: {_explain_absence(strip_comments(latex), reader.name)}")
    reader.warn()


def _join_lines(lines: Iterable[str], name: str) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line.rstrip())
        if (size := size + len(line) + 1) > MAX_LATEX_CHARACTERS:
            raise LimitError(
                f"{name}: it has over {MAX_LATEX_CHARACTERS:,} characters of LaTeX; give its bibliography in parts"
            )
    return "\n".join(kept)


def _explain_absence(latex: str, name: str) -> str:
    if _NAMES_LIBRARY.search(latex):
        return (
            "its references are not in this file, but in the .bib file that it names; "
            "give the .bbl file that BibTeX or biber wrote, or read the .bib file with `ecrf db import`"
        )
    if name.lower().endswith(".bbl") or "thebibliography}" in latex:
        return "the bibliography has no \\bibitem with any text; cite a work, and run LaTeX and BibTeX or biber again"
    return "this LaTeX has no \\bibitem; give the file that holds the bibliography, its .bbl file, or the PDF"


class _Reader:
    """Reads one source, and notes the lines that call for a warning."""

    def __init__(self, source: str | None) -> None:
        self.name = source_name(source, "the text")
        self._expander = Expander()
        self._faults: dict[str, list[int]] = {}  # the lines, by the warning's text
        self._line = 1

    def read(self, latex: str) -> Iterator[tuple[str, Record, bool]]:
        """Yield the text of each reference, its stated values, and whether these are its whole record."""
        try:
            if "\\endentry" in latex:
                yield from self._read_biblatex(latex)
            yield from self._read_items(strip_comments(latex))
        except OverBudgetError:
            raise LimitError(
                f"{self.name}:{self._line}: its commands are nested too deeply; check its braces"
            ) from None

    def _read_biblatex(self, latex: str) -> Iterator[tuple[str, Record, bool]]:
        self._expander.read_definitions(strip_comments(latex.partition("\\entry{")[0]).replace("\\preamble{", ""))
        for entry, self._line in entries.read_biblatex(latex):
            if entry:
                yield self._state_entry(entry)
            else:
                self._note("an entry is cut off, and was left out; run biber again")

    def _read_items(self, latex: str) -> Iterator[tuple[str, Record, bool]]:
        is_document = self.name.lower().endswith(LATEX_EXTENSIONS) or "\\endentry" in latex
        is_document = is_document or any(map(DOCUMENT_SIGN.match, latex.split("\n")))
        if latex.rfind("\\begin{thebibliography}") > latex.rfind("\\end{thebibliography}"):
            self._line = latex.rstrip().count("\n") + 1
            self._note("the bibliography has no end; check that the last reference is whole")
        for stretch in cut_stretches(latex):
            self._line = stretch.line
            if stretch.command == "bib":
                yield self._state_entry(entries.read_amsrefs(stretch.latex))
            elif stretch.command:
                yield from self._read_item(stretch)
            else:
                self._expander.read_definitions(stretch.latex)
                if not (is_document or stretch.is_in_list) and (prose := _PROSE_LINE.search(stretch.latex)):
                    self._line += stretch.latex.count("\n", 0, prose.start())
                    self._note("the text around the bibliography was set aside; give any references in it separately")

    def _read_item(self, item: Stretch) -> Iterator[tuple[str, Record, bool]]:
        key, latex = split_item(item)
        latex, links = self._expander.expand(latex)
        if self._expander.gave_up:
            self._note("a macro expands without end, so the file's own macros were not used; check the result")
        text = print_text(latex)
        if any(map(str.isalnum, text)):
            yield text, _state_links(links, text) | ({"citation-key": key} if key else {}), False
        else:
            self._note("an item has no text, and was left out; check its braces and brackets")

    def _state_entry(self, entry: entries.Entry) -> tuple[str, Record, bool]:
        record = entries.build_record(entry, self._expander)
        return entries.describe_record(record), record, True

    def _note(self, fault: str) -> None:
        self._faults.setdefault(fault, []).append(self._line)

    def warn(self) -> None:
        """Give one warning for each type of fault."""
        messages = [f"{self.name}:{_list_some(map(str, lines))}: {fault}" for fault, lines in self._faults.items()]
        if unknown := _list_some(f"\\{name[:40]}" for name in self._expander.unknown):
            messages.append(
                f"{self.name}: commands that it does not define were read as their names ({unknown}); "
                "copy their definitions to its top"
            )
        for message in messages:
            warnings.warn(message, EcrfWarning, stacklevel=1)


def _list_some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:_MAX_NAMED]) + ", ..." * (len(listed) > _MAX_NAMED)


def _state_links(links: list[Link], text: str) -> Record:
    """Return the DOI or else the address that the item's first work links to, unless the text prints one."""
    addresses = [link.address for link in links if not link.follows_semicolon]
    if doi := next(filter(None, map(parse_doi, addresses)), None):
        return {} if search_doi(text) else {"DOI": doi}
    # A link whose end is printed, such as an arXiv id, says nothing new.
    hidden = (each for each in addresses if each.startswith("http") and each.rstrip("/").rpartition("/")[2] not in text)
    return {"URL": address} if "://" not in text and (address := next(hidden, "")) else {}
