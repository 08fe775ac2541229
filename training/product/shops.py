"""Invents shops and their goods: a language, a way to print money, a way to name classes, and products to sell."""

from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from random import Random

from ecrf.kinds.product.values import compute_check_digit
from ecrf.kinds.product.words import read_phrases

# For each language of the cue phrases: how often it is drawn, and its markets. A market is a top-level domain, a
# currency, the separator of thousands, the decimal mark, the worth of a euro, and the patterns of a price.
_MARKETS = {
    "en": (30, "com USD , . 1 $#|US_$#|#_USD", "co.uk GBP , . 1 £#", "ca CAD , . 1 $#|C$#", "com.au AUD , . 1 $#|AU$#",
           "ie EUR , . 1 €#|EUR_#", "in INR , . 90 ₹#|Rs._#|₹_#", "co.za ZAR _ . 20 R_#", "com.my MYR , . 5 RM_#"),
    "de": (8, "de EUR . , 1 #_€|€_#|EUR_#|#€", "ch CHF ' . 1 CHF_#|Fr._#|#"),
    "fr": (7, "fr EUR _ , 1 #_€|#€", "ca CAD _ , 1 #_$"),
    "es": (7, "es EUR . , 1 #_€|#€", "com.mx MXN , . 20 $#|$_#", "cl CLP . , 900 $#", "com.ar ARS . , 100 $_#"),
    "pt": (6, "com.br BRL . , 6 R$_#|R$#", "pt EUR _ , 1 #_€|€#"),
    "it": (5, "it EUR . , 1 #_€|€_#"),
    "nl": (3, "nl EUR . , 1 €_#|#"),
    "pl": (3, "pl PLN _ , 4 #_zł|#zł|#_PLN"),
    "cs": (3, "cz CZK _ , 25 #_Kč", "sk EUR _ , 1 #_€"),
    "ro": (2, "ro RON . , 5 #_lei|#_Lei|#_RON"),
    "hu": (2, "hu HUF _ , 350 #_Ft"),
    "sv": (2, "se SEK _ , 10 #_kr|#:-|#_SEK"),
    "da": (2, "dk DKK . , 7 #_kr.|kr._#|DKK_#", "no NOK _ , 10 kr_#|#,-"),
    "fi": (2, "fi EUR _ , 1 #_€"),
    "lt": (1, "lt EUR _ , 1 #_€|€_#"),
    "hr": (1, "hr EUR . , 1 #_€"),
    "tr": (2, "com.tr TRY . , 30 #_TL|₺#"),
    "ru": (5, "ru RUB _ , 90 #_₽|#_руб.|#_р.", "ua UAH _ , 40 #_грн|#_₴", "bg BGN _ . 2 #_лв."),
    "el": (1, "gr EUR . , 1 #_€"),
    "ja": (2, "co.jp JPY , . 150 ¥#|#円|￥#"),
    "zh": (2, "com.tw TWD , . 35 NT$#|$#|#元", "cn CNY , . 8 ¥#"),
    "ko": (1, "co.kr KRW , . 1400 #원|₩#"),
    "ar": (1, "sa SAR , . 4 #_ر.س|SAR_#", "ae AED , . 4 AED_#"),
    "he": (1, "co.il ILS , . 4 ₪#|#_₪"),
    "id": (1, "co.id IDR . , 16000 Rp_#|Rp#", "vn VND . , 25000 #₫|#_đ"),
}  # fmt: skip
# The class names that shops give each part. A shop may also use meaningless ones.
_CLASSES = {
    "main": "product-detail|pdp|product-info-main|productView|content|main|item-page|summary",
    "name": "product-name|product_title|page-title|title|pdp-heading|name",
    "box": "price-box|product-price|prices|price-wrapper|buybox|pricing|offer",
    "price": "price|current-price|price--sale|special-price|final-price|our-price|amount|price-new|regular-price|value",
    "old": "old-price|price--compare|was|list-price|regular-price|rrp|price-old|strike|price|original-price",
    "saving": "saving|discount|you-save|badge|price-save|price",
    "instalment": "installments|finance|monthly-price|payment-info|price-info|note",
    "unit": "unit-price|price-per|base-price|note|price-excl-tax|price",
    "shipping": "shipping|delivery-info|usp|service|info|shipping-price",
    "brand": "brand|product-brand|manufacturer|vendor|product__vendor|byline|subtitle",
    "code": "sku|product-code|reference|product-meta|meta|item-number|value",
    "stock": "stock|availability|status|in-stock|inventory|label",
    "related": "related|upsell|carousel|recommendations|products|swiper-wrapper|cross-sell|block|section",
    "grid": "product-grid|listing|products|results|category-products|list|row",
    "card": "card|product-tile|item|product-item|product|teaser|col",
    "menu": "nav|menu|header-links|top|navbar",
    "crumb": "breadcrumb|breadcrumbs|path",
    "buy": "btn add-to-cart|button buy|btn btn-primary|cta",
    "filter": "filters|facets|toolbar|sidebar|sort-by",
    "review": "reviews|rating|comments",
    "option": "options|variants|swatch|addons",
    "plain": "row|col|wrapper|inner|container|block|text|",
}
_ONSETS, _NUCLEI, _CODAS = (*"bcdfghjklmnprstvwz", "br", "st", "tr"), (*"aeiouaeo", "ia"), "nrlsxkm"
# The first and last letter of each script other than the Latin.
_SCRIPTS = {
    language: (ord(first), ord(last))
    for language, (first, last) in {
        "ru": "ая",
        "el": "αω",
        "ja": "アン",
        "zh": "一丰",
        "ko": "가나",
        "ar": "بغ",
        "he": "את",
    }.items()
}
_UNITS = ("cm", "mm", "kg", "g", "ml", "l", "W", "V", "GB", "in", "oz", "mAh", "MP", "x")
# In these forms, 9 is a digit, A a capital, W a coined word and _ a space.
_CODE_FORMS = """9999 99999 999999 9999999 99999999 9999999999 999999999999 AA999 AA-9999 A9999999 AAA-999-AA A99A9AA9AA
    999.999.99 9999/999 AAAAA-999 99-9999 AA_9999 9999AA AAAA_999_AA AA999-99999_A"""
_BADGES = ("NEW", "NEW", "NEW!", "NEW!", "New!", "*NEW*", "SALE", "HOT", "NEU", "NUEVO", "[Outlet]", "Genuine")
_BRAND_FORMS = (
    "W W W W W W W W_W W_W W_W W_&_W W-W W_W_W AA AAA A&A A.A. AA-W A_W 9A 999_W W_de_W W_of_the_W W's WW W_(W) New_W"
)


@cache
def _read_goods() -> dict[str, dict[str, list[str]]]:
    return read_phrases(Path(__file__).with_name("goods.txt"))


_read_phrases = cache(read_phrases)


@dataclass(frozen=True)
class Goods:
    """One invented product. Its page need not state all of this."""

    name: str
    brand: str
    sku: str
    number: str  # the shop's internal id
    gtin: str
    mpn: str
    price: float
    is_book: bool


class Shop:
    """The habits of one invented shop, and the random source of its page."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.language = random.choices(list(_MARKETS), [market[0] for market in _MARKETS.values()])[0]
        domain, self.currency, *marks, rate, patterns = random.choice(_MARKETS[self.language][1:]).split()
        self._thousands, self._point = (mark.replace("_", random.choice(" \xa0")) for mark in marks)
        self._pattern, self.rate = random.choice(patterns.replace("_", " ").split("|")), int(rate)
        self._has_cents = self.rate < 25 and "-" not in self._pattern and self.chance(0.88)
        self.name = (self.coin().title() if self.chance(0.6) else self.invent_brand()) + random.choice(
            ("", "", " Shop", " Store", f".{domain}")
        )
        self.host = f"www.{''.join(filter(str.isalnum, self.name.removesuffix(domain))).lower()}.{domain}"
        self._unknown = random.choice((0, 0, 0, 0.1, 0.3, 1))  # the share of its phrases that no list has
        self._meaningless = random.choice((0, 0, 0.2, 0.6, 1))  # and of its classes
        self._classes: dict[str, str] = {}
        self._phrases: dict[str, str] = {}
        self._cents_layout = random.choice(("", "", "", "", "sup", "spans", "sign"))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def coin(self) -> str:
        """Coin a word."""
        choice = self.random.choice
        syllables = (choice(_ONSETS) + choice(_NUCLEI) for _ in range(choice((1, 2, 2, 2, 3, 3))))
        return "".join(syllables) + choice(_CODAS) * self.chance(0.6)

    def say(self, cue: str, *, anew: bool = False) -> str:
        """Return the shop's phrase of a class. It keeps to one, unless it is asked `anew`."""
        if anew or cue not in self._phrases:
            known = _read_phrases()[self.language].get(cue)
            if not known or (cue in ("sku", "gtin", "mpn") and self.chance(0.2)):
                known = _read_phrases()["en"][cue] if cue in ("sku", "gtin", "mpn") or self.chance(0.3) else None
            if not known or self.chance(self._unknown * 0.7):
                self._phrases[cue] = " ".join(self.coin() for _ in range(self.random.randint(1, 2))).capitalize()
            else:
                self._phrases[cue] = self.random.choice(known)
        return self._phrases[cue]

    def pick(self, group: str) -> str:
        """Return a word for goods or for their traits."""
        words = _read_goods().get(self.language)
        return self.random.choice(words[group]) if words and self.chance(0.6) else self._coin_native()

    def write_prose(self, least: int, most: int) -> str:
        """Write a sentence of that many words, which means nothing."""
        cues = ("by", "from", "price", "shipping", "property", "model", "InStock", "brand", "code", "saving")
        words = [
            self.say(self.random.choice(cues)).lower() if self.chance(0.06) else self.pick("traits")
            for _ in range(self.random.randint(least, most))
        ]
        return " ".join(words).capitalize()

    def write_measure(self) -> str:
        number = self.random.choice(
            (self.random.randint(1, 900), round(self.random.uniform(1, 30), self.random.randint(1, 2)))
        )
        return f"{number}{self.random.choice(('', ' ', ' '))}{self.random.choice(_UNITS)}".replace(".", self._point)

    def write_code(self) -> str:
        """Write a code in one of the forms that shops and makers use."""
        return self._fill_form(_CODE_FORMS)

    def invent_brand(self) -> str:
        if self.language in _SCRIPTS and self.chance(0.3):
            return self._coin_native().title()
        return self.random.choices((str, str.upper, str.lower), (71, 25, 4))[0](self._fill_form(_BRAND_FORMS))

    def _coin_native(self) -> str:
        """Coin a word in the language's own script."""
        if self.language not in _SCRIPTS:
            return self.coin()
        return "".join(chr(self.random.randint(*_SCRIPTS[self.language])) for _ in range(self.random.randint(2, 7)))

    def _fill_form(self, forms: str) -> str:
        choice, alphabets = self.random.choice, {"9": "0123456789", "A": "ABCDEFGHKLMNPRSTVWXZ", "_": " "}
        signs = choice(forms.split())
        return "".join(self.coin().title() if sign == "W" else choice(alphabets.get(sign, sign)) for sign in signs)

    def invent_goods(self) -> Goods:
        random, is_book = self.random, self.chance(0.12)
        brand, mpn = "" if is_book or self.chance(0.22) else self.invent_brand(), self.write_code()
        kind = self.pick("goods")
        line = random.choice(("", "", self.coin().title(), f"{self.coin().title()} {random.randint(2, 900)}", mpn, mpn))
        traits = [
            self.pick("traits") if self.chance(0.7) else self.write_measure()
            for _ in range(random.choice((0, 0, 1, 1, 1, 2, 2, 3, 5, 9, 18)))
        ]
        named = brand if self.chance(0.6) else ""
        head = random.choice(([named, line, kind], [named, line, kind], [named, kind, line], [kind, named, line]))
        if not named and traits and self.chance(0.5):
            head.insert(0, traits.pop())
        style = random.choice((str, str.title))
        words = [part if part in (brand, mpn) else style(part) for part in head if part]
        name = " ".join(words) + "".join(random.choice((" ", " ", ", ", " - ")) + style(trait) for trait in traits)
        if self.chance(0.15):  # as short as a category's
            name = self.random.choice((kind, f"{self.pick('traits')} {kind}", f"{kind} {self.coin().title()}"))
        name = self.write_prose(1, 6) if is_book else name[0].upper() + name[1:]
        if self.chance(0.2 if is_book else 0.05):  # one word, or only a number
            word = self._coin_native().title()
            name = random.choice((word, word, word[:3], word.upper(), str(random.randint(11, 2999))))
        elif named and self.chance(0.1):
            name = f"{random.choice(_BADGES)} {name}"
        digits = ("978" if is_book else str(random.randint(30, 899))) + f"{random.randrange(10**9):09}"
        price = self.round_price(10 ** random.uniform(0.3, 1.7 if is_book else 3.3) * self.rate)
        number = str(random.randint(1000, 10 ** random.randint(5, 10)))
        sku = mpn if self.chance(0.1) else self.write_code()
        return Goods(name, brand, sku, number, digits + compute_check_digit(digits), mpn, price, is_book)

    def round_price(self, amount: float) -> float:
        if not self._has_cents:
            return float(max(round(amount, -1 if amount > 300 else 0), 1))
        return round(int(amount) + self.random.choice((0.99, 0.95, 0.9, 0.5, 1, self.random.randint(1, 99) / 100)), 2)

    def write_money(self, amount: float, *, in_pieces: bool = False) -> str:
        """Print an amount as the shop does. With `in_pieces`, its cents or its sign may get elements of their own."""
        whole, cents = f"{amount:,.2f}".split(".")
        whole, layout = whole.replace(",", self._thousands), self._cents_layout if in_pieces else ""
        if self._has_cents:
            forms = {"sup": "{0}<sup>{2}</sup>", "spans": "<span>{0}</span><span>{1}{2}</span>"}
            whole = forms.get(layout, "{0}{1}{2}").format(whole, self._point, cents)
        before, after = self._pattern.split("#")
        if layout == "sign":
            return "".join(f"<div>{piece}</div>" for piece in (before, whole, after) if piece)
        return before + whole + after

    def wrap(self, tag: str, role: str, content: str, attributes: str = "") -> str:
        """Write an element with the shop's class for its role."""
        if role not in self._classes:
            is_meaningless = self.chance(self._meaningless)
            self._classes[role] = (
                f"css-{self.coin()}" if is_meaningless else self.random.choice(_CLASSES[role].split("|"))
            )
        return f'<{tag} class="{self._classes[role]}" {attributes}>{content}</{tag}>'

    def link(self, text: str, folder: str = "") -> str:
        return f'<a href="/{folder or self.coin()}/{self.coin()}">{escape(text)}</a>'
