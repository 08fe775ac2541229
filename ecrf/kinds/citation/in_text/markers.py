"""Numbers, keys and bullets at the start of a line, and lists whose line breaks were lost."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ecrf.kinds.citation.in_text.words import LIST_HEADINGS
from ecrf.text.patterns import lazy

# A wiki's links from a note back to the places that cite it: "^ Jump up to: a b", "↑ 3.0 3.1".
_CARET = r"(?:Jump\ up\ ?)?[↑^]|(?=Jump\ up\ to:)"
_BACK_LINKS = r"""(?:(?:Jump\ up\ to|[A-Z][a-z]++\ (?:plus\ haut\ en|nach|a))\ ?:\s*+)?
    (?:a\s++b\s++(?:[a-y]\s++)*+(?:z\s++(?:[a-z]{2}\s++)*+)?|(?:\d++[.,]\d++\s++){2,}+)?"""
_WIKI_NOTE = lazy(rf"(?x)((?:\d{{1,4}}\.?\s*+)?)(?:{_CARET})\s*+{_BACK_LINKS}")

# One group for each form of marker, so that `lastindex` names the form. The numbered forms come first.
MARKER = lazy(
    r"""(?x)(?:\*\*|\\)?(?:
      [\[［【〔]\^?\ ?[A-Z]?(\d{1,7})\ ?\\?[\]］】〕][.:]?     # [12]  [^12]:  [J12]
    | [(（](\d{1,3})[)）]\.?                                  # (12)
    | (?:\d{1,2}\.)?(\d{1,7})\ ?\\?[.．、](?!\d)              # 12.  3.12.
    | (\d{1,3})(?:[)）\]]|:(?=\s)|\ [-–](?=\s))               # 12)  12:  12 -
    | (?:\d{1,2}\.)?(\d{1,7})(?=\s|$)                         # 12
    | (\d{1,3})(?=[A-Z][a-z.])                                # a raised number, glued to the name
    | (\[[^\W\d][^\]]{0,40}\](?!\()|\\bibitem\S{0,60})        # [Knu84]
    | (\(?(?:[a-z]|[ivxl]{2,7})[.)](?=\s)|[IVXL]{2,7}\.(?=\s))  # a)  iv.
    | ([•◦▪▫■□●○‣⁃∙·►▶➢➤✓❖◆◇※・\ue000-\uf8ff①-⒛]|[⁰¹²³⁴-⁹]{1,3}|(?=[↑^]|Jump\ up))
    | ([-–—*+>o](?=\s))
    )(?:\*\*(?=\s))?\s*"""
    rf"(?:(?:{_CARET})\s*+{_BACK_LINKS})?"
)
DOTTED, BARE, LAST_NUMBERED = 3, 5, 6

_OPENING = lazy(r"\s*(?:[^\W\d]{2,20}(?: [^\W\d]{2,20})?:?\s+(?=[\[(]?1\D))?([\[(]?)(\d{1,7})([\]).])(?!\d)")
_COUNTED = lazy(r"(?i)(?:\b(?:vol|no|nr|pp?|ed|pt|part|chap|ch|bd|t|suppl|version)\.?|[-–:,])\s*$")
_ORDINAL_OF = lazy(r"(?:Aufl|Auflage|Ausg|Ausgabe|Ed|Edition|Bd|Band|Jg|Teil)\b")
_DIGITS = lazy(r"\d\d")
_SHORTEST_REFERENCE = 15
_LINES_AHEAD = 16


def without_back_links(text: str) -> str:
    """A wiki's note less its caret and back links, which would be read as the start of a name or title."""
    note = _WIKI_NOTE.match(text)
    return note[1] + text[note.end() :] if note and note.end() < len(text) else text


def numbered_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line with its number from 1, cut where the list's next citation number stands inside it."""
    source = iter(lines)
    ahead = deque(islice(source, _LINES_AHEAD))
    left, due, right = "", 0, ""  # the marker that is due, in its parts
    waited = _LINES_AHEAD  # lines since the last marker
    for number, incoming in enumerate(chain(source, [""] * len(ahead)), 1):
        ahead.append(incoming)
        line = ahead.popleft()
        start = position = 0
        waited += 1
        opening = _OPENING.match(line)
        if opening and (heading := line[: opening.start(1)].strip(" \t:")) and heading.lower() not in LIST_HEADINGS:
            opening = None
        if opening and (waited > _LINES_AHEAD or opening[1] or int(opening[2]) <= due):
            left, due, right, waited = opening[1], int(opening[2]) + 1, opening[3], 0
            position = opening.end() + _SHORTEST_REFERENCE
            if heading:
                start = opening.start(1)
                yield number, line[:start]
        while waited < _LINES_AHEAD and (found := line.find(marker := f"{left}{due}{right}", position)) > 0:
            position = found + len(marker)
            if not _opens_reference(line, found, marker, follows_start=waited == 0, start=start):
                continue
            if any(later[:80].lstrip().startswith(marker) for later in ahead):
                break
            yield number, line[start:found]
            start, position, due, waited = found, position + _SHORTEST_REFERENCE, due + 1, 0
        yield number, line[start:]


def _opens_reference(line: str, at: int, marker: str, *, follows_start: bool, start: int) -> bool:
    """Whether a number in mid-line is a citation number, rather than a volume, a page or a mention."""
    before = line[max(start, at - 400) : at]
    after = line[at + len(marker) : at + len(marker) + 24].lstrip()
    if not before.strip() or not after or after[0] in ".,;:)]":
        return False
    if marker[0] == "[":
        return not after[0].islower() or before.rstrip().endswith(".")
    return (
        before[-1].isspace()
        and after[0].isalpha()
        and not after[0].islower()
        and not before.rstrip()[-1].isalpha()
        and not _ORDINAL_OF.match(after)
        and not _COUNTED.search(before[-12:])
        and bool(_DIGITS.search(before, len(marker)) if follows_start else _DIGITS.search(before[-12:]))
    )
