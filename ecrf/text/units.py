"""Reads amounts, which are numbers in any national format with their units, and converts between units."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ecrf.text.patterns import lazy, word_set

# The units of each dimension. Each has its size, its usual symbol, and then other spellings without case or accents.
_TABLE = {
    "length": (
        "1e-6 nm nanometers; .001 µm micron microns; 1e6 km kilometers kilometres км",
        "1 mm millimeter millimeters millimetre millimetres milimetro milimetros millimetri мм 毫米",
        "10 cm centimeter centimeters centimetre centimetres centimetro centimetros centimetri zentimeter см 厘米",
        "1000 m meter meters metre metres metro metros metri м 米",
        "25.4 in inch inches \" '' ” polegada polegadas pol pulgada pulgadas pouce pouces zoll pollici cali cale tum",
        "25.4 in дюим дюима дюимов インチ 英寸 인치; 304.8 ft feet foot '; 914.4 yd yard yards",
    ),
    "area": ("1 m² m2 sqm qm м2; 1e-4 cm² cm2; 1e-6 mm² mm2; .09290304 ft² ft2 sqft",),
    "volume": (
        "1 ml milliliter milliliters millilitre millilitres cc cm3 мл 毫升; 10 cl; 100 dl; 1e6 m³ m3 м3",
        "1000 l liter liters litre litres litro litros litri ltr л; 28316.846592 ft³ ft3 cuft",
        "29.5735295625 fl\xa0oz floz; 946.352946 qt quart quarts; 3785.411784 gal gallon gallons",
    ),
    "mass": (
        ".001 mg мг; 1 g gr grs gram grams grama gramas gramo gramos gramm gramme grammes grammi г гр 克",
        "1000 kg kgs kilo kilos kilogram kilograms kilogramm quilos кг 千克 公斤",
        "28.349523125 oz ounce ounces; 453.59237 lb lbs pound pounds",
    ),
    "time": (
        ".001 ms мс; 1 s sec secs second seconds segundos sekunden secondes сек; 3600 h hr hrs hour hours hora horas",
        "60 min mins minute minutes minutos minuten minuti мин; 3600 h std stunde stunden heure heures ore uur ч часов",
        "86400 days day dia dias tag tage jour jours giorni dagen dni; 604800 weeks week semanas wochen semaines",
        "2628000 months month mes meses monat monate mois mesi maanden miesiace miesiecy мес месяцев",
        "31536000 years year yr yrs ano anos jahr jahre an ans anno anni jaar lata год года лет",
    ),
    "storage": (".001 kB ko кб; 1 MB mo megabytes мб; 1000 GB go gigabytes гб; 1e6 TB terabytes тб",),
    "bit rate": (".001 kbit/s kbps; 1 Mbit/s mbps; 1000 Gbit/s gbps",),
    "frequency": ("1 Hz hertz гц; 1000 kHz кгц; 1e6 MHz мгц; 1e9 GHz ггц",),
    "resolution": ("1 MP megapixel megapixels mpx mpix mpixel mpixels megapixeles мп; 1e-6 px pixel pixels pixeles",),
    "power": ("1 W watt watts вт; 1000 kW квт",),
    "energy": ("1 Wh; 1000 kWh",),
    "food energy": ("1 kJ кдж; 4.184 kcal ккал",),
    "charge": ("1 mAh мач; 1000 Ah ач",),
    "current": ("1 mA; 1000 A amp amps ampere amperes",),
    "voltage": ("1 V volt volts vac vdc; 1000 kV",),
    "pressure": ("1 bar бар; 1e-5 Pa; .01 kPa; 10 MPa; .0689475729 psi",),
    "speed": ("1 km/h kmh kph км/ч; 1.609344 mph; 3.6 m/s",),
    "flow": ("1 l/h л/ч; 60 l/min л/мин; 1000 m³/h m3/h",),
    "rotation": ("1 rpm u/min tr/min об/мин",),
    "temperature": ("1 °C celsius °с; .5555555555555556 °F fahrenheit",),
    "luminous flux": ("1 lm lumen lumens лм",),
    "grammage": ("1 g/m² g/m2 gsm г/м2",),
    "resistance": ("1 Ω ohm ohms ом",),
    "magnification": ("1 x",),
    "percentage": ("1 % percent",),
    "angle": ("1 ° degrees graus grados",),
    "frame rate": ("1 fps",),
    "loudness": ("1 dB dba дб",),
    "dot density": ("1 dpi ppi",),
    "torque": ("1 Nm",),
}
_ZEROS = {"°F": 32.0}  # what a scale reads where its dimension's base unit reads 0
_IMPERIAL = word_set("in ft yd oz lb qt gal psi mph")  # these go with a decimal point
_LARGE = word_set("kg l GHz kW V A Ah TB MP")  # "1.250" of these is seldom over a thousand
_UNSURE = word_set("kg l kW m km m² m³ kWh bar")  # "1.250" of these may well be either
_EXACT_SPELLINGS = {"nm": "nanometers", "a": None, "an": None, "ma": None, "pa": None, "GSM": None}
_MAX_CHARACTERS = 400  # of a text in which amounts are looked for

_ACCENTS = lazy("[\u0300-\u036f]")
_GROUPED = lazy(r"([1-9]\d{0,2}([.,'’ ])\d{3}(?:\2\d{3}){0,5}|[1-9]\d?(?:,\d\d){1,3},\d{3})(?:(?!\2)[.,](\d+))?")
_PLAIN = lazy(r"\d{0,30}[.,]?\d{1,30}")
_FRACTION = lazy(r"(?:(\d{1,3})[ -])?(\d{1,2})/(\d{1,5}(?:[.,]\d{1,2})?)")
_UNIT = (
    r"""(?:fl|sq|cu)\.? ?(?:oz|ft|m)\b|° ?[CFСcf]\b|''|["”'%°]|[^\W\d_]{1,12}[23]?(?:/[^\W\d_]{1,3}2?)?(?![^\W\d_])"""
)
_AMOUNT = lazy(
    r"(?P<sign>(?<![^\s(])[-−])?(?<![\d.,])"
    r"(?P<number>(?:\d{1,3}[ -](?=1?\d/(?:[2348]|16|32)\b))?"
    r"(?:1/\d{1,5}(?:[.,]\d\d?)?|1?[2357]/(?:[348]|16|32))(?![\d/])"
    r"|[1-9]\d{0,2}(?:['’ ]\d{3}(?!\d)){1,5}(?:[.,]\d{1,9})?|(?:(?<!\w)\.)?\d{1,30}(?:[.,]\d{1,30}){0,6})"
    rf"(?=[ -]?(?P<unit>{_UNIT})|)"
)
_FALSE_UNIT = lazy(r"\d[ -]?(?:[xX] ?\d|in[ -]?1(?![\d.,/]))|(?<![\d.,])[2-5]G")  # "4x6", "5 in 1" and a "4G" network
_CODE = lazy(r"\d[A-Z]{1,2}-\d{1,9}(?![\w.,])")  # a model number such as "12V-35"
# In "10 x 20 cm" and "10-20 cm", one unit serves all. The group matches in a range.
_JOINER = lazy(r" ?(?:\(\w{1,6}\) ?)?(?:[xX×х*]|([~–-]|to|a|à|bis)) ?")
_UNIT_IN_NAME = lazy(r"(?:[(\[](?:\w{1,2} )?([^()\[\]]{1,12})[)\]]|(?:,| in| en| em) ([^\s,]{1,12})) ?:?$")
_LAST_MARK = lazy(r"([.,])\d{1,30}(?![\d.,])")
_APPROXIMATELY = lazy(r"(?i)(?:[~≈]|(?:approx|aprox|about|ca|circa|env|ok|около)[a-z]{0,10}\.?) ?")


class Amount(NamedTuple):
    """A number, with the usual symbol of its unit if it has one."""

    number: float
    unit: str | None


class Unit(NamedTuple):
    """A unit of measure."""

    symbol: str
    dimension: str
    size: float  # in the base unit of the dimension


class Quantity(NamedTuple):
    """One reading of a number in a text."""

    number: float
    unit: Unit | None
    step: float  # what its last digit counts, such as 0.1 for "2.7"
    start: int
    end: int  # after its unit, if that is printed with it
    is_range_start: bool  # as the 10 of "10 - 14 MP" is

    @property
    def dimension(self) -> str:
        """The dimension of its unit, or the empty string."""
        return self.unit.dimension if self.unit else ""

    @property
    def size(self) -> float:
        """Its number in the base unit of its dimension."""
        return (self.number - _ZEROS.get(self.unit.symbol, 0)) * self.unit.size if self.unit else self.number


def _fold(spelling: str) -> str:
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", spelling)))
    return plain.casefold().replace(" ", "").replace(".", "")


def _list_units() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for dimension, lines in _TABLE.items():
        for entry in "; ".join(lines).split("; "):
            size, symbol, *others = entry.split(" ")
            unit = Unit(symbol.replace("\xa0", " "), dimension, float(size))
            units |= dict.fromkeys([_fold(symbol), *others], unit)
    return units


UNITS = _list_units()  # by each spelling, without case or accents


@lru_cache(maxsize=1 << 12)
def find_unit(spelling: str) -> Unit | None:
    """Return the unit that a symbol or word stands for."""
    symbol = _EXACT_SPELLINGS.get(spelling, spelling)
    return UNITS.get(_fold(symbol)) if symbol else None


def convert(number: float, unit: str | None, to_unit: str | None) -> float | None:
    """Return a number in another unit, or None if the two units do not measure the same thing."""
    if unit == to_unit:
        return number
    source, target = find_unit(unit or ""), find_unit(to_unit or "")
    if not source or not target or source.dimension != target.dimension:
        return None
    size = (number - _ZEROS.get(source.symbol, 0)) * source.size
    return float(f"{size / target.size + _ZEROS.get(target.symbol, 0):.12g}")


def read_numbers(text: str) -> list[float]:
    """Return every number that some digits and separators may stand for: "2.600" is 2.6 or 2600."""
    numbers = [float(text.replace(",", "."))] if _PLAIN.fullmatch(text) else []
    if grouped := _GROUPED.fullmatch(text):
        numbers.append(float(f"{''.join(filter(str.isdigit, grouped[1]))}.{grouped[3] or 0}"))
    elif (fraction := _FRACTION.fullmatch(text)) and (divisor := float(fraction[3].replace(",", "."))):
        numbers.append(float(f"{int(fraction[1] or 0) + int(fraction[2]) / divisor:.8g}"))
    return numbers


@lru_cache(maxsize=1 << 12)
def split_unit(name: str) -> tuple[str, Unit | None]:
    """Take the unit off the end of a name such as "Weight (kg)" or "Width in cm"."""
    found = _UNIT_IN_NAME.search(name, max(0, len(name) - 24))
    if found and found.start() and (unit := find_unit(found[1] or found[2])):
        return name[: found.start()].rstrip(), unit
    return name, None


def _read_unit(found: re.Match[str]) -> tuple[Unit | None, int]:
    """Return the unit after a number, and where it ends."""
    spelling, start = found["unit"] or "", found.start("unit")
    if spelling and not _FALSE_UNIT.match(found.string, found.end() - 1):
        for end in (len(spelling), spelling.find("/"), len(spelling.rstrip("23"))):
            if end > 0 and (unit := find_unit(spelling[:end])):
                return unit, start + end
    return None, found.end()


@lru_cache(maxsize=1 << 10)
def find_quantities(value: str, name: str = "") -> tuple[Quantity, ...]:
    """Return each reading of each number in a value, with the likelier reading first.

    Numbers take their unit from the name, as in "Weight (kg)", if the value has none. Offsets are in the NFKC form.
    """
    text = _normalize(value)
    found: list[tuple[re.Match[str], Unit | None, int]] = []
    for match in _AMOUNT.finditer(text):
        if not found or match.start("number") >= found[-1][2]:  # the 2 of "m2" is no number
            found.append((match, *_read_unit(match)))
    if not found:
        return ()
    named_unit = None if any(unit for _, unit, _ in found) else split_unit(name)[1]
    quantities: list[Quantity] = []
    for match, printed_unit, end in reversed(found):
        joiner = _JOINER.fullmatch(text, end, quantities[-1].start) if quantities else None
        unit = printed_unit or (quantities[-1].unit if joiner else named_unit)
        if joiner and not quantities[-1].unit and _CODE.match(text, match.end() - 1):
            unit = None
        sign, is_range_start = -1 if match["sign"] else 1, bool(joiner and joiner[1])
        for number, step in reversed(_rank_readings(match["number"], unit)):
            quantities.append(Quantity(sign * number, unit, step, match.start(), end, is_range_start))
    return tuple(reversed(quantities))


def _normalize(value: str) -> str:
    if value.isascii():
        return value[:_MAX_CHARACTERS].strip()
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅛-⅞])", " ", value[:_MAX_CHARACTERS].strip()).replace("º", "°")
    return unicodedata.normalize("NFKC", spaced).replace("⁄", "/").replace("′′", '"').replace("′", "'")


def _rank_readings(digits: str, unit: Unit | None) -> list[tuple[float, float]]:
    """Return the numbers that the digits may stand for, likelier first, each with what its last digit counts."""
    numbers = read_numbers(digits)
    if len(numbers) == 2:
        symbol = unit.symbol if unit else ""
        readings = [(numbers[0], 0.001), (numbers[1], 1.0)]
        return readings if symbol in _LARGE or (symbol in _IMPERIAL and "." in digits) else readings[::-1]
    if "/" in digits:
        return [(number, 0.0) for number in numbers]
    decimals = len(digits) - 1 - max(digits.rfind("."), digits.rfind(","))
    return [(n, 10.0**-decimals if decimals < len(digits) and (n % 1 or decimals < 3) else 1.0) for n in numbers]


@lru_cache(maxsize=1 << 10)
def read_amount(value: str, name: str = "", decimal_mark: str = "") -> Amount | None:
    """Read a value that is one amount, such as "1.299,5 g", "ca. 2 kg" or "5 ft 11 in". Return None for any other.

    The unit may be in the feature's name. The same amount may follow in another unit, as in "2.7 in (6.9 cm)".
    "1,250 m" is read only if the text's `decimal_mark` is known, but "1,250 W" is plainly over a thousand.
    """
    if not (quantities := find_quantities(value, name)):
        return None
    text = _normalize(value)
    likeliest = list({q.start: q for q in reversed(quantities)}.values())[::-1]
    if len(likeliest) > 2:
        return None
    first, last = likeliest[0], likeliest[-1]
    is_code = not first.unit and (
        (first.end - first.start > 7 and text[first.start : first.end].isdigit()) or re.match(r"0\d", text)
    )
    if is_code or text[last.end :].strip(" .)") or (first.start and not _APPROXIMATELY.fullmatch(text, 0, first.start)):
        return None
    if first is last and _is_unsure(quantities):
        printed_mark = "," if "," in text[first.start : first.end] else "."
        first = last = (min if printed_mark == decimal_mark else max)(quantities, key=lambda q: abs(q.number))
        if not decimal_mark:
            return None
    if first is last:
        return Amount(first.number, first.unit.symbol if first.unit else None)
    if not first.unit or not last.unit or first.dimension != last.dimension or first.unit == last.unit:
        return None
    between = text[first.end : last.start].strip(" .")
    if not between and (first.unit.symbol, last.unit.symbol) in (("ft", "in"), ("lb", "oz"), ("h", "min")):
        return Amount(round((first.size + last.size) / last.unit.size, 9), last.unit.symbol)
    return (
        Amount(first.number, first.unit.symbol)
        if between in ("(", "/", "|") and is_same_quantity(first, last)
        else None
    )


def _is_unsure(readings: tuple[Quantity, ...]) -> bool:
    return len(readings) == 2 and readings[0].unit is not None and readings[0].unit.symbol in _UNSURE


def find_decimal_mark(named_values: Iterable[tuple[str, str]]) -> str:
    """Return the decimal mark that these names' values use, or "" if they show none or both.

    Only numbers with units count, since a version such as "USB 2.0" has a point in any language.
    """
    marks = set()
    for name, value in named_values:
        text, quantities = _normalize(value), find_quantities(value, name)
        for start in {quantity.start for quantity in quantities if quantity.unit}:
            readings = tuple(quantity for quantity in quantities if quantity.start == start)
            if not _is_unsure(readings) and (found := _LAST_MARK.search(text, start, readings[0].end)):
                is_decimal = 0 < readings[0].step < 1
                marks.add(found[1] if is_decimal else ".,"[found[1] == "."])
    return marks.pop() if len(marks) == 1 else ""


def is_same_quantity(a: Quantity, b: Quantity) -> bool:
    """Return whether two quantities are equal but for rounding. A number without a unit may have any unit."""
    if not (a.unit and b.unit):
        x, y, step = a.number, b.number, max(a.step, b.step)
    elif a.dimension == b.dimension:
        x, y, step = a.size, b.size, max(a.step * a.unit.size, b.step * b.unit.size)
    else:
        return False
    largest = max(abs(x), abs(y))
    if a.unit == b.unit and a.step == b.step and abs(x - y) > 0.01 * largest:
        return False  # neither is the other one rounded
    return abs(x - y) <= max(0.025 * largest, min(0.501 * step, 0.15 * largest))
