"""Reads printed prices, currencies and GTINs into their standard forms."""

import re
import unicodedata
from collections.abc import Sequence

from ecrf.text.patterns import word_set

ISO_CURRENCIES = word_set(
    "AED ALL AMD ARS AUD AZN BAM BDT BGN BHD BOB BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP EUR GBP GEL GHS "
    "GTQ HKD HNL HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KRW KWD KZT LBP LKR LYD MAD MDL MKD MNT MUR MXN "
    "MYR NGN NOK NPR NZD OMR PAB PEN PHP PKR PLN PYG QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU "
    "UZS VES VND XAF XOF ZAR"
)
THOUSANDTH_CURRENCIES = word_set("BHD JOD KWD LYD OMR TND")  # whose prices have three decimals
WHOLE_CURRENCIES = word_set("ARS CLP COP HUF IDR ISK JPY KRW PYG VND")  # whose prices usually have none
# The currencies that each sign may stand for.
_MEANINGS = {
    sign: tuple(codes.split())
    for signs, codes in {
        "$": "USD CAD AUD NZD MXN ARS CLP COP SGD HKD TWD UYU DOP BRL",
        "€ euro euros Euro Eur eur": "EUR",
        "£": "GBP EGP",
        "¥ ￥": "JPY CNY",
        "元": "CNY TWD HKD",
        "円": "JPY",
        "RMB": "CNY",
        "₩ 원": "KRW",
        "US$ U$S": "USD",
        "C$ CA$ CDN$ CAD$": "CAD",
        "A$ AU$ AUD$": "AUD",
        "NZ$": "NZD",
        "HK$": "HKD",
        "S$ SG$": "SGD",
        "NT$": "TWD",
        "MX$": "MXN",
        "R$": "BRL",
        "kr Kr KR": "SEK NOK DKK ISK",
        "zł ZŁ zl": "PLN",
        "Kč KČ": "CZK",
        "Ft FT": "HUF",
        "lei Lei LEI": "RON MDL",
        "лв": "BGN",
        "kn": "HRK",
        "din дин": "RSD",
        "₽ RUR": "RUB",
        "руб р рублей Руб": "RUB BYN",
        "₴ грн": "UAH",
        "₸ тг тенге": "KZT",
        "₺ TL": "TRY",
        "₪ NIS": "ILS",
        "₹": "INR",
        "Rs ₨": "INR PKR LKR NPR",
        "Rp": "IDR",
        "RM": "MYR",
        "฿ บาท": "THB",
        "₫ đ VNĐ": "VND",
        "₱": "PHP",
        "₦": "NGN",
        "₾": "GEL",
        "৳": "BDT",
        "KSh": "KES",
        "Fr SFr": "CHF",
        "S/": "PEN",
        "R": "ZAR",
        "ر.س": "SAR",
        "ريال": "SAR QAR OMR",
        "د.إ Dhs": "AED",
        "درهم DH": "AED MAD",
        "جنيه ج.م": "EGP",
        "KD د.ك": "KWD",
        "DT": "TND",
    }.items()
    for sign in signs.split()
} | {code: (code,) for code in ISO_CURRENCIES - {"ALL", "AMD", "PEN"}}
_LANGUAGE_COUNTRIES = {"ja": "JP", "sv": "SE", "da": "DK", "nb": "NO", "no": "NO", "nn": "NO", "is": "IS", "hi": "IN"}
_USUAL_MEANINGS = ("GBP", "RON", "RUB")  # The other country that prints these signs names itself.
_SYMBOLS = "$€£¥￥₩₽₴₸₺₪₹₨฿₫₱₦₾৳円元원"
_SIGN = rf"(?:[^\W\d_]\.[^\W\d_](?![^\W\d_])|S/|U\$S|(?:[A-Z]{{1,3}} ?)?\$|[{_SYMBOLS}]|[^\W\d_]{{1,6}}+)"
_SIGN_BEFORE = re.compile(rf"(?:(?<![^\W\d_])|(?=[{_SYMBOLS}]))({_SIGN})\.?\s{{0,2}}\Z")
_SIGN_AFTER = re.compile(rf"(?:[.,:][-–—]{{1,2}})?\s{{0,2}}({_SIGN})")
_PRICE_MARK = re.compile(rf"[{_SYMBOLS}]|^[\d., ]{{1,12}}[.,:](?:\d\d|[-–])$")
_DIGIT, _LETTERS = re.compile(r"\d"), re.compile(r"[^\W\d_]\.[^\W\d_](?![^\W\d_])|S/|[^\W\d_]++")
_SIGN_WORDS = frozenset(_MEANINGS)
_GTIN_LENGTHS = (8, 12, 13, 14)
_DUMMY_CODE = re.compile(
    r"0*+|x{3,}+|9{8,}+|1{8,}+|na|null|none|undefined|unknown|default|tb[acd]|doesnotapply"
    r"|not(?:applicable|available|specified)|nichtzutreffend"
    r"|nonapplicable|noaplica(?:ble)?|nonapplicabile|n[aã]oseaplica"
)


def read_price(text: str, currency: str = "") -> str:
    """Return a printed amount as a decimal, such as "1299.90" for "1.299,9". It is "" for zero or no number.

    A last group of three digits is of thousands, unless the currency has three decimals.
    """
    match = re.search(r"\d(?:[ .,'’٬٫€]?\d){0,24}", text)
    if not match:
        return ""
    *groups, last = re.split(r"\D", match[0])
    mark = match[0][-len(last) - 1] if groups else ""
    other_marks = set(re.findall(r"\D", match[0])) - {mark}
    is_fraction = mark in tuple(".,٫€") and (
        len(last) != 3
        or bool(other_marks)
        or not int(groups[0])
        or len(groups[0]) > 3
        or (currency in THOUSANDTH_CURRENCIES and len(groups) == 1)
    )
    whole, fraction = ("".join(groups), last) if is_fraction else ("".join(groups) + last, "")
    if not int(whole + fraction):
        return ""
    digits = "".join(str(unicodedata.decimal(digit)) for digit in fraction)
    if len(digits) > 6:  # a binary fraction, such as 19.989999771
        return f"{float(f'{int(whole)}.{digits}'):.2f}"
    places = 3 if currency in THOUSANDTH_CURRENCIES else 2
    return f"{int(whole)}.{digits.rstrip('0').ljust(places, '0')}" if digits else str(int(whole))


def may_hold_price(line: str) -> bool:
    """Whether a line has a currency's sign, or an amount that is written as only prices are."""
    if not _DIGIT.search(line):
        return line.rstrip(".") in _MEANINGS
    return bool(_PRICE_MARK.search(line)) or not _SIGN_WORDS.isdisjoint(_LETTERS.findall(line))


def find_signs(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the currency signs just before and just after the number text[start:end]. One that is absent is ""."""
    before, after = _SIGN_BEFORE.search(text, max(start - 9, 0), start), _SIGN_AFTER.match(text, end)
    # A sign in another line belongs to that line's own number, if it has one.
    if before and "\n" in before[0] and text[max(before.start() - 2, 0) : before.start()].rstrip(" ")[-1:].isdecimal():
        before = None
    if after and "\n" in after[0] and text[after.end() : after.end() + 3].lstrip(". ")[:1].isdecimal():
        after = None
    leading, trailing = (_know_sign(match[1]) if match else "" for match in (before, after))
    return leading, "€" if "€" in text[start:end] else trailing


def _know_sign(printed: str) -> str:
    sign = printed.replace(" ", "")
    return sign if sign in _MEANINGS else "$" if sign[-1] == "$" else ""


def read_currency(text: str) -> str:
    """Return the ISO 4217 code that markup means by a code or a sign, or "" if that is unclear."""
    if text.upper() in ISO_CURRENCIES:
        return text.upper()
    meanings = _MEANINGS.get(text) or _MEANINGS.get(text.upper(), ())
    return meanings[0] if len(meanings) == 1 else ""


def settle_currency(signs: Sequence[str], stated: Sequence[str], domain: str, locale: str) -> str:
    """Return the currency of a price, or "" if the page does not settle it.

    `signs` are printed beside the price, and `stated` are the codes in the markup. A sign that several currencies share
    is settled by the markup, or else by the country of the page's top-level domain or of its locale.
    """
    meanings = sorted((_MEANINGS[sign] for sign in signs), key=len)
    if agreed := [code for code in stated if not meanings or any(code in each for each in meanings)]:
        return agreed[0]
    if not meanings or len(meanings[0]) == 1:
        return meanings[0][0] if meanings else ""
    language, _, region = locale.replace("_", "-").partition("-")
    # "en-US" is the default of most shop software, wherever the shop is. So is ".co" sold to anyone.
    countries = [
        domain.upper() if domain != "co" else "",
        region.upper() if locale.lower().replace("_", "-") != "en-us" else "",
        _LANGUAGE_COUNTRIES.get(language.lower()),
    ]
    local = [code for country in countries for code in meanings[0] if code[:2] == country]
    return local[0] if local else meanings[0][0] if meanings[0][0] in _USUAL_MEANINGS else ""


def is_dummy_code(text: str) -> bool:
    """Whether a code only fills a field that must not be empty, as "000", "XXXX" and "Does not apply" do."""
    return bool(_DUMMY_CODE.fullmatch("".join(filter(str.isalnum, text)).lower()))


def read_gtin(text: str) -> str:
    """Return the digits of a GTIN whose check digit is right, or ""."""
    digits = text.replace("-", "").replace(" ", "")
    if not (digits.isascii() and digits[:-1].isdecimal()) or is_dummy_code(digits):
        return ""
    if len(digits) in _GTIN_LENGTHS and digits[-1] == compute_check_digit(digits[:-1]):
        return digits
    return ""


def convert_isbn(text: str) -> str:
    """Return the GTIN of a valid ISBN of ten digits, or ""."""
    digits = text.replace("-", "").replace(" ", "").upper()
    if not re.fullmatch(r"[0-9]{9}[0-9X]", digits):
        return ""
    total = sum((10 - place) * (10 if digit == "X" else int(digit)) for place, digit in enumerate(digits))
    return "" if total % 11 else f"978{digits[:9]}{compute_check_digit(f'978{digits[:9]}')}"


def compute_check_digit(digits: str) -> str:
    """Return the digit that completes a GTIN."""
    return str(-sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(reversed(digits))) % 10)
