"""Splits a product's name, in any script, into the words and codes that identify it, its amounts and its variant."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from ecrf.database.matching.base import NUMERALS
from ecrf.schemas.product_codes import Code, read_code
from ecrf.schemas.product_words import Part, list_word_parts
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set
from ecrf.text.units import find_unit, read_numbers

_MAX_CHARACTERS = 250
_MAX_TOKENS = 40
# Chinese, Japanese and Thai, which put no spaces between words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"
_NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
_PIECE = lazy(
    rf"(?P<unspaced>[{_UNSPACED}]+)|(?P<chunk>{_LETTER}+(?:(?:[-/.'’]|(?<=\d),(?=\d)){_LETTER}+)*)(?P<plus>\+(?!\w))?"
    r"|(?P<with>\+)|[,;()\[\]|/•·、。【】–—]|(?<!\S)-|-(?!\S)"
)
_JOINER = lazy(r" ?[x×х*] ?|[/-]")
_AMOUNT = lazy(
    rf"(?P<numbers>{_NUMBER}(?:(?: ?[x×х*] ?|[/-]){_NUMBER}){{0,2}})(?P<gap>[ -]?)"
    rf"""(?P<unit>''|["”″%]|fl\.? ?oz|毫[米升]|厘米|千克|公斤|英寸|インチ|[{_UNSPACED}]"""
    rf"|[^\W\d_{_UNSPACED}]{{1,12}}(?:/s)?(?!{_LETTER}|(?<=\d[va])-\d))"
)
_PARTED_COUNT = lazy(r"(?P<number>\d{2,3}) (?P<thing>[^\W\d_]{2,12}) (?P<unit>[^\W\d_]{4,12})\b")  # "80 tea bags"
# A word that is printed against a number without being part of its code.
_LEAD = lazy(r"(?:(vol|no|nr|n|ref|art|gr)\.|(i[3579])-)(?=\d)")
_SIDES = lazy(r"\d{2,4}(?:(?: ?[x×х*] ?|:)\d{1,4}){1,2}(?![\w.,-])")  # of a bed or a picture, without a unit
_DECIMAL = lazy(r"\d{1,3}[.,]\d{1,2}")
# Standards and formats, which look like model codes but are shared by many products.
_STANDARD = lazy(
    r"[2-5]g|[23]d|[458]k|\d{3,4}[pi]|mp[34]|(?:lp|g)?ddr\d[lx]?|usb\d{1,2}|ipx?\d{1,2}|sata\d|80211[a-z]{0,6}|"
    r"\din1|i[3579]|m2|h26[45]|rj45|(?:lga|win|cat|spf)\d{1,4}e?"
)
_CLOTHING_SIZE = lazy(r"w\d\d(?:l\d\d)?|l\d\d|(?:eu|uk|us)\d{1,3}")
_COUNTS = word_set(
    "pack pk pcs pc piece pieces count ct er stuck stk st unidades uds un pezzi pz szt шт capsules tablets bags "
    "teabags beutel teebeutel sachets kapseln capsulas pods rolls sheets 个 個 枚 本 袋 片"
)
_SIZE_DIMENSIONS = word_set("storage mass volume count length sides")  # Variants differ in these.
_MIN_SIZE = "24"  # A smaller number without a word for size is likelier a model.
_WORN = word_set("shoe trousers jeans men women")  # A number after one of these is a size.
_ORDINAL = lazy(r"(\d\d?)(?:st|nd|rd|th|e|a|o)")


@dataclass(slots=True)
class Token:
    """A word or code that may identify a product."""

    text: str  # folded; for a listed word, its meaning
    part: Part
    is_head: bool  # whether it comes before the first break, where the name proper stands
    is_target: bool  # whether it follows "for", and so may name another product
    is_extra: bool  # whether it follows "with", and so may name something that is included
    is_joined: bool  # whether it follows the previous token without a break or an amount
    code: Code | None = None

    @property
    def weight(self) -> float:
        """How many words it counts for. In a script without spaces, it is a pair of signs."""
        return 0.5 if self.script == "unspaced" else 1.0

    @property
    def script(self) -> str:
        """The script of a word."""
        return name_script(self.text[0])


@dataclass(slots=True)
class Name:
    """What a name says. It is cached, so no caller changes it."""

    tokens: list[Token] = field(default_factory=list)
    amounts: dict[str, set[float]] = field(default_factory=dict)  # by what they measure
    colours: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)  # of clothes and shoes
    words: set[str] = field(default_factory=set)  # every word as it is printed, folded
    counted: set[str] = field(default_factory=set)  # the words and numbers of its counts, such as "20 bags"


@lru_cache(maxsize=1 << 12)
def name_script(letter: str) -> str:
    """Return a name for the script of a letter."""
    if re.match(f"[{_UNSPACED}]", letter):
        return "unspaced"
    return "LATIN" if letter.isascii() else unicodedata.name(letter, "").partition(" ")[0]


def is_size(measure: str) -> bool:
    """Return whether the variants of a product may differ in a measure of `Name.amounts`."""
    return measure in _SIZE_DIMENSIONS


@lru_cache(maxsize=1 << 14)
def split_words(text: str) -> tuple[str, ...]:
    """Return the folded words of a text. A script without spaces gives each pair of neighbouring signs."""
    if text.isascii():
        return tuple(fold(text).split())
    pieces = re.split(f"([{_UNSPACED}]+)", unicodedata.normalize("NFKC", text))
    return tuple(
        word for at, piece in enumerate(pieces) for word in (_split_unspaced(piece) if at % 2 else fold(piece).split())
    )


def _list_unspaced_words() -> list[str]:
    """List the known words of scripts without spaces, the longest first."""
    words = [unicodedata.normalize("NFC", word) for word in list_word_parts() if name_script(word[0]) == "unspaced"]
    return sorted(words, key=len, reverse=True)


@cache
def _compile_unspaced_words() -> re.Pattern[str]:
    return re.compile(f"({'|'.join(_list_unspaced_words())})")


def _split_unspaced(run: str) -> Iterator[str]:
    for at, piece in enumerate(_compile_unspaced_words().split(run)):
        if at % 2 or len(piece) == 1:
            yield fold(piece)
        else:
            yield from (fold(piece[start : start + 2]) or piece for start in range(len(piece) - 1))


def _read_amount(found: re.Match[str]) -> tuple[str, list[float]] | None:
    """Return what an amount measures, and its numbers in the base unit. Inches and millimetres are no sizes."""
    spelling, texts = found["unit"].replace("″", '"'), _JOINER.split(found["numbers"])
    numbers = [number for text in texts for number in read_numbers(text)]
    if fold(spelling) in _COUNTS:
        return "count", numbers
    unit = find_unit(spelling)
    if unit is None or unit.dimension == "time" or _STANDARD.fullmatch(found[0]):
        return (spelling, numbers) if "/" in spelling else None
    is_whole = found["numbers"].isdecimal()
    if is_whole and (spelling == "in" if found["gap"] == " " else spelling in ("m", "x") and len(texts[0]) > 2):
        return None  # These are models: "Pixel 4 in black", "6300M" and "3600X".
    if (unit.symbol in ("in", "mm") and len(texts) == 1) or (unit.symbol == "mm" and "-" in found["numbers"]):
        return unit.symbol, numbers
    return unit.dimension, [number * unit.size for number in numbers]


def _counts_food(found: re.Match[str]) -> bool:
    """Return whether a number counts portions of a food. Before other things, it may be a model that they fit."""
    return fold(found["unit"]) in _COUNTS and list_word_parts().get(fold(found["thing"]), (Part.WORD,))[0] is Part.FOOD


@lru_cache(maxsize=1 << 10)
def read_name(text: str, brand: tuple[str, ...] = (), variant: tuple[str, ...] = (), is_book: bool = False) -> Name:
    """Read a name. `brand` and `variant` hold the words that its page gives as the brand, and as the colour or size."""
    text = unicodedata.normalize("NFKC", re.sub("[™®©]", " ", text[:_MAX_CHARACTERS])).lower()
    if text.endswith("..."):  # Its last word may be cut.
        text = text.rpartition(" ")[0] or text
    reader, at = _Reader(brand, variant), 0
    while (piece := _PIECE.search(text, at)) and len(reader.name.tokens) < _MAX_TOKENS:
        at = piece.end()
        if (
            (found := _AMOUNT.match(text, piece.start()))
            and not reader.expects_size
            and (amount := _read_amount(found))
        ):
            reader.add_amount(*amount)
            if amount[0] == "count":
                reader.name.counted.update(split_words(f"{found['numbers']} {found['unit']}"))
            at = found.end()
        elif (found := _PARTED_COUNT.match(text, piece.start())) and _counts_food(found):
            reader.add_amount("count", [float(found["number"])])
            reader.name.counted.update((found["number"], fold(found["unit"])))
            reader.add_chunk(found["thing"])
            at = found.end()
        elif found := _SIDES.match(text, piece.start()):
            reader.add_amount("sides", [float(side) for side in _JOINER.split(found[0]) if side.isdecimal()])
            at = found.end()
        elif chunk := piece["chunk"] or piece["unspaced"]:
            reader.add_chunk(chunk)
            if piece["plus"]:
                reader.add_word("plus")
        else:
            reader.add_break(is_with=bool(piece["with"]))
    return reader.finish(is_book)


class _Reader:
    """Builds a `Name` from left to right."""

    def __init__(self, brand: Container[str], variant: Container[str]) -> None:
        self.name = Name()
        self.expects_size = False
        self._brand, self._variant = brand, variant
        self._is_head, self._is_target, self._is_extra, self._is_joined = True, False, False, False
        self._start = 0  # the first token since the last break
        self._has_colour = False  # since the last break
        self._is_after_colour = False

    def add_amount(self, measure: str, numbers: list[float]) -> None:
        self.name.amounts.setdefault(measure, set()).update(numbers)
        self._is_joined = False

    def add_break(self, *, is_with: bool = False) -> None:
        tokens = self.name.tokens
        phrase = tokens[self._start :]
        if self._has_colour and not self._is_head and len(phrase) == 1 and phrase[0].part is Part.WORD:
            self.name.colours.add(tokens.pop().text)  # a shade, such as "(Glacier Blue)"
        # A name may open with its brand and a dash. Where the brand is not known, one word may be it.
        self._is_head &= all(token.text in self._brand for token in tokens) or (len(tokens) < 2 and not self._brand)
        self._is_extra |= is_with and not self._is_head
        self._is_joined = self._has_colour = False
        self._start = len(tokens)

    def add_chunk(self, chunk: str) -> None:
        """Add what stands between spaces: words, or one code, which may have hyphens."""
        if chunk.isascii() and chunk.isalpha():  # the usual case
            self.add_word(chunk)
            return
        if lead := _LEAD.match(chunk):
            self.add_word(lead[1] or lead[2])
            chunk = chunk[lead.end() :]
        code = read_code(chunk)
        if code is None:
            words = split_words(re.sub("['’]|(?<=^t)-", "", chunk))
            for at, word in enumerate(words, 1):
                self.add_word(word, is_modifier=at < len(words) and "-" in chunk)
            return
        text, is_number = code.text, not (code.prefix or code.suffix) and len(code.stem) <= 4
        previous = self.name.tokens[-1].text if self._is_joined else ""
        is_size_here = self.expects_size or (len(text) == 2 and text >= _MIN_SIZE and self._may_be_size(text))
        if (is_number and is_size_here) or (
            _CLOTHING_SIZE.fullmatch(text) and (self.name.colours or not self._is_head)
        ):
            self.name.sizes.add(text)
            self.expects_size = False
        elif _DECIMAL.fullmatch(chunk):  # a version, or an amount whose unit is left out
            self.add_amount(f"after {previous}", read_numbers(chunk))
        elif text in list_word_parts() or _STANDARD.fullmatch(text):
            self.add_word(text)
        else:
            ordinal = _ORDINAL.fullmatch(text) if len(code.suffix) == 2 else None
            self._add_code(Code("", ordinal[1], "", ordinal[1]) if ordinal else code)

    def add_word(self, word: str, *, is_modifier: bool = False) -> None:
        """Add a folded word. One that begins a compound, as in "battery-powered", names no accessory."""
        name = self.name
        name.words.add(word)
        part, meaning = (Part.WORD, word) if word in self._brand else list_word_parts().get(word, (Part.WORD, word))
        part = Part.WORD if is_modifier and part is Part.ACCESSORY else part
        previous = name.tokens[-1] if self._is_joined else None
        is_size_here = self.expects_size or not previous or self._may_be_size(word)
        self.expects_size = part is Part.SIZE_CUE
        if len(word) == 1 and previous and part in (Part.FILLER, Part.WITH):  # It may be a letter, as in "Vibe W".
            is_letter = word not in "aenoyивсz" or (word == "z" and previous.code is not None)
            part = Part.WORD if is_letter else part
        if part is Part.COLOUR or (word in self._variant and part is Part.WORD and word not in self._brand):
            name.colours.add(meaning)
            self._has_colour = self._is_after_colour = True
            if previous and previous.part is Part.SHADE:
                self._is_joined = name.tokens.pop().is_joined
        elif part is Part.SHADE and self._is_after_colour:
            return
        elif part is Part.SIZE and is_size_here and name.tokens:
            name.sizes.add(word)
        elif part in (Part.FOR, Part.WITH, Part.BY):
            self._is_head &= part is not Part.BY or not name.tokens
            self.add_break(is_with=part is Part.WITH)
            self._is_target = part is Part.FOR
        elif word in NUMERALS and len(word) > 1 and name.tokens:
            self._add_code(Code("", NUMERALS[word], "", NUMERALS[word]))
        elif part not in (Part.FILLER, Part.SIZE_CUE):
            self._add_token(meaning, part)

    def _may_be_size(self, word: str) -> bool:
        """Return whether the page gives a word as its size, or the word follows a colour or something that is worn."""
        is_worn = self._is_joined and self.name.tokens[-1].text in _WORN
        return is_worn or self._is_after_colour or word in self._variant

    def _add_code(self, code: Code) -> None:
        before = self.name.tokens[-1].text if self._is_joined else ""
        self._add_token(code.text, Part.CODE).code = code._replace(before=before)

    def _add_token(self, text: str, part: Part) -> Token:
        tokens = self.name.tokens
        if self._is_joined and (code := tokens[-1].code):
            tokens[-1].code = code._replace(after=text)
        tokens.append(Token(text, part, self._is_head, self._is_target, self._is_extra, self._is_joined))
        self._is_joined, self._is_after_colour, self.expects_size = True, False, False
        return tokens[-1]

    def finish(self, is_book: bool) -> Name:
        self.add_break()
        name = self.name
        # Green tea is no variant of black tea, nor "The Red Queen" one of "The White Queen".
        if is_book or not name.tokens or any(token.part is Part.FOOD for token in name.tokens):
            name.tokens += [Token(colour, Part.EDITION, True, False, False, False) for colour in sorted(name.colours)]
            name.colours.clear()
        return name
