"""Reading the marks that open notes and that call them in the text, and the heading of endnotes."""

from typing import NamedTuple
from unicodedata import normalize

from ecrf.kinds.citation.in_pdf.rows import Row
from ecrf.text.patterns import lazy, word_set

NO_MARK, RAISED, PLAIN, DOTTED, BRACKETED, SQUARE, SYMBOL, LETTER, ROMAN, SMUDGE = range(10)  # the styles of marks

_SYMBOLS = "*∗⁎⋆†‡§¶‖#"
_SUPERSCRIPT_DIGITS = "⁰¹²³⁴-⁹"
_ROMAN = r"(?=[ivxlc])c{0,3}+(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])"
_SMUDGE = r"[\d'‘’\"“”°^!?®™lIS]{1,2}+(?= [A-Z])|['‘’\"“”]?[°^!?®™]{1,2}+(?=[A-Z])"  # what OCR makes of a small number
_MARK = lazy(
    r"(?:(?P<plain>\d{1,3})(?![\d.,:;/%)\]–-]|(?:st|nd|rd|th)\b)|"
    r"(?P<dotted>\d{1,3}) ?\.(?!\d)|\(?(?P<bracketed>\d{1,3}) ?\)|"
    rf"\[(?P<square>\d{{1,3}})\]|(?P<superscript>[{_SUPERSCRIPT_DIGITS}]{{1,4}})|"
    rf"(?P<symbol>[{_SYMBOLS}]{{1,4}})\)?(?! ?\d)|"
    rf"(?P<roman>{_ROMAN})[.)]?(?=[ A-Z])|(?P<letter>[a-h])[.)]?(?= [^a-z])|"
    rf"(?P<smudge>{_SMUDGE}))\s*+"
)
_STYLES = {
    "plain": PLAIN,
    "dotted": DOTTED,
    "bracketed": BRACKETED,
    "square": SQUARE,
    "superscript": RAISED,
    "symbol": SYMBOL,
    "roman": ROMAN,
    "letter": LETTER,
    "smudge": SMUDGE,
}
_RAISED_MARK = lazy(rf"[(\[]?(\d{{1,4}}|[{_SYMBOLS}]{{1,4}}|{_ROMAN}|[a-z](?![a-z]))[)\].]?")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
# A call that is not raised follows its word or sentence directly, or stands in brackets.
_LEVEL_CALL = lazy(
    rf"(?:(?<=[^\W\d_]{{2}})|(?<=[^\d\s][.,;:?!”’»“«\")]))(\d{{1,3}}|[{_SYMBOLS}]{{1,3}})(?!\w)|"
    rf"[(\[](\d{{1,3}})[)\]]|([{_SUPERSCRIPT_DIGITS}]{{1,4}})"
)
_HEADING = lazy(r"[\W\d_]*+(?:[IVX]{1,4}\. )?([^\W\d_]++)(?:[\W\d_]*+$| (?:to|for|zu[mr]?|du|de|al?|finales|bij)\b)")
_HEADING_WORDS = word_set("""
    notes note endnotes footnotes anmerkungen endnoten fußnoten fussnoten nachweise notas noten eindnoten voetnoten
    noter fotnoter slutnoter viitteet przypisy poznámky jegyzetek notlar dipnotlar sonnotlar bilješke opombe примечания
    примітки бележки σημειώσεις 注 註 注释 注釋 註釋 주 미주
""")
_MAX_HEADING_CHARACTERS = 40


class Mark(NamedTuple):
    """What may be the mark of a note, at the start of a row."""

    style: int = NO_MARK
    text: str = ""  # without brackets
    number: int = -1  # of a mark that counts
    end: int = 0  # the offset of the row's own text


def read_mark(row: Row) -> Mark:
    """Read the number, letter or symbol that a row starts with."""
    return parse_mark(row.text, row.raised)


def parse_mark(line: str, raised: tuple[tuple[int, int], ...]) -> Mark:
    """Read the mark at the start of a line, which has superscripts at these starts and ends."""
    if raised and raised[0][0] == 0 and (found := _RAISED_MARK.fullmatch(line, *raised[0])):
        text, rest = found[1], line[found.end() :].lstrip(" .)")
        style = (
            RAISED
            if text.isdecimal()
            else SYMBOL
            if text[0] in _SYMBOLS
            else ROMAN
            if text[0] in "ivxl" or text[1:]
            else LETTER
        )
        return Mark(style, text, _count(text, style), len(line) - len(rest))
    if raised[:1] == ((0, 1),) and not line[0].isalnum():  # any sign will do, even one that the font leaves unnamed
        return Mark(SYMBOL, line[0], end=1 + line.startswith(" ", 1))
    if not ((found := _MARK.match(line)) and found.lastgroup):
        return Mark()
    text, style = normalize("NFKC", found[found.lastgroup]), _STYLES[found.lastgroup]
    return Mark(style, text, _count(text, style), found.end())


def _count(text: str, style: int) -> int:
    if style == ROMAN:
        values = [_ROMAN_VALUES[letter] for letter in text]
        return sum(-value if value < later else value for value, later in zip(values, [*values[1:], 0], strict=True))
    if style == LETTER:
        return ord(text) - ord("a") + 1
    return int(text) if text.isdecimal() else -1


def list_calls(row: Row, mark: Mark) -> list[str]:
    """List the marks within a row that may call a note."""
    level = (normalize("NFKC", "".join(found)) for found in _LEVEL_CALL.findall(row.text, mark.end + 1))
    return [*list_raised_calls(row, mark), *level]


def list_raised_calls(row: Row, mark: Mark) -> list[str]:
    """List the marks within a row that are set as superscripts."""
    return [
        found[1]
        for start, end in row.raised
        if start >= max(mark.end, 1)
        for found in _RAISED_MARK.finditer(row.text, start, end)
    ]


def is_notes_heading(text: str) -> bool:
    """Whether a line is a heading such as "Notes", "A N M E R K U N G E N" or "Notes to chapter 2"."""
    if len(text) > _MAX_HEADING_CHARACTERS or text.endswith("."):
        return False
    found = _HEADING.match(text) or _HEADING.match(text.replace(" ", ""))
    return found is not None and not text.islower() and found[1].lower() in _HEADING_WORDS
