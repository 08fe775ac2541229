"""Writes the part of an invented page that shows its product, with the amounts and codes that mislead."""

from dataclasses import replace
from html import escape

from training.product.markup import write_meta, write_product
from training.product.shops import Goods, Shop

_TABLE_FORMS = (
    ("table", "<tr><th>{}</th><td>{}</td></tr>"),
    ("table", "<tr><td>{}:</td><td>{}</td></tr>"),
    ("dl", "<dt>{}</dt><dd>{}</dd>"),
    ("ul", "<li>{}: {}</li>"),
    ("div", "<div><span>{}</span> <span>{}</span></div>"),
    ("div", "<div><div>{}</div><div>{}</div></div>"),
)


class OfferWriter:
    """Writes one product's part of a page. `truth` gathers the values that the page comes to state."""

    def __init__(self, shop: Shop, goods: Goods, *, is_bare: bool, is_sheet: bool = False) -> None:
        self._shop, self._goods, self._random, self._is_bare = shop, goods, shop.random, is_bare
        self._is_sheet = is_sheet  # whether it has only a heading and a table
        self.availability = self._random.choices(
            ("InStock", "OutOfStock", "PreOrder", "BackOrder", "Discontinued"), (70, 20, 4, 4, 2)
        )[0]
        self._has_price = not is_sheet and shop.chance(
            0.65 if is_bare else 0.92 if self.availability == "InStock" else 0.7
        )
        self._old_price = (
            shop.round_price(goods.price * self._random.uniform(1.08, 1.9) + 1) if shop.chance(0.45) else 0
        )
        syntaxes = ((), ("json-ld",), ("microdata",), ("json-ld", "microdata"))
        self._syntaxes: tuple[str, ...] = self._random.choices(syntaxes, (60 if is_bare else 34, 38, 22, 6))[0]
        self._syntaxes *= not is_sheet
        self._is_simple = shop.chance(0.25)  # whether it prints little but the price before its button
        self._is_terse = shop.chance(0.25 if is_bare else 0.08)  # whether its markup states little but the name
        self._colon = self._random.choice((": ", ": ", ": ", " ", " : ", " #"))
        self.truth: dict[str, list[str]] = {
            label: [] for label in ("brand", "sku", "gtin", "mpn", "price", "availability")
        }
        self._has_button = shop.chance((0.9 if self.availability == "InStock" else 0.3) * (0.6 if is_bare else 1))
        self._printed: tuple[str, ...] = ()  # the values that have a caption
        self.truth["name"] = [goods.name]
        if goods.brand and goods.brand in goods.name:
            self.truth["brand"] = [goods.brand]

    def write_body(self) -> str:
        """Write the heading, the prices, the button and the details."""
        shop, goods = self._shop, self._goods
        tag = self._random.choices(("h1", "h2", "div", "b"), (84, 7, 6, 3))[0]
        heading = escape(goods.name)
        if self._is_sheet:
            return shop.wrap(tag, "name", heading) + "<br>" + self._write_details()
        if shop.chance(0.04):
            heading = f"<span>{shop.write_prose(1, 2)}</span> {heading}"
        if shop.chance(0.06):
            heading += f" <small>{self._state('sku')}</small>"
        above, below = list[str](), list[str]()
        if not self._is_bare and shop.chance(0.85):
            self._add_byline(above, below)
        for label, share in (("sku", 0.45), ("gtin", 0.1), ("mpn", 0.12), ("brand", 0.2)):
            if shop.chance(share / (1 + 2 * self._is_bare)) and getattr(goods, label):
                (above if shop.chance(0.15) else below).append(
                    shop.wrap("div", "brand" if label == "brand" else "code", self._state(label))
                )
        buying = [self._write_prices()] if self._has_price else []
        buying += self._write_stock() + ([] if self._is_bare or self._is_simple else self._write_extras())
        if shop.chance(0.4):
            self._random.shuffle(buying)
        if shop.chance(0.45):
            below.append(f"<p>{shop.write_prose(6, 30)}.</p>")
        if not self._is_bare and shop.chance(0.3):
            below.append(
                "<ul>"
                + "".join(f"<li>{shop.write_prose(2, 9)}</li>" for _ in range(self._random.randint(2, 30)))
                + "</ul>"
            )
        parts = [*above, shop.wrap(tag, "name", heading) + "<br>", *below]
        place = self._random.choices((len(parts), len(above) + 1, 0), (70, 24, 6))[0]
        parts.insert(place, shop.wrap("div", "plain", "".join(buying)))
        return shop.wrap("div", "main", shop.wrap("div", "plain", "".join(parts)) + self._write_details())

    def write_markup(self) -> str:
        """Write the markup, if the shop has any. Call this after `write_body`, whose values it may contradict."""
        shop, goods, parts = self._shop, self._goods, []
        syntaxes = self._syntaxes + ("opengraph",) * shop.chance(0.25)
        if len(syntaxes) == 1 and self._syntaxes and shop.chance(0.1):
            parts.append(write_product(shop, self._choose_foreign_values(), syntaxes[0]))
        else:
            parts += [write_product(shop, self._choose_marked_values(syntax), syntax) for syntax in syntaxes]
        if shop.chance(0.1 if self._is_bare else 0.6):
            parts.append(write_meta("og:type", self._random.choice(("product", "product", "website", "article"))))
        if not self._is_bare and shop.chance(0.35):
            parts.append(f'<input type="hidden" name="product_id" value="{goods.number}">')
            self.truth["sku"] = self.truth["sku"] or [goods.number]
        return "".join(parts)

    def _choose_foreign_values(self) -> dict[str, str]:
        """Return the values of another product, which a cache or a template left in the markup."""
        shop, brand = self._shop, self._goods.brand
        other = shop.invent_goods()
        if brand and other.brand and self.truth["brand"] and shop.chance(0.3):
            other = replace(other, name=other.name.replace(other.brand, brand), brand=brand)
        values = {"brand": other.brand, "sku": other.sku, "gtin13": other.gtin, "mpn": other.mpn}
        values["availability"] = "https://schema.org/InStock"
        offer = {"price": f"{other.price:.2f}", "priceCurrency": shop.currency} if shop.chance(0.85) else {}
        return {"name": other.name, **offer} | {key: text for key, text in values.items() if text and shop.chance(0.6)}

    def _choose_marked_values(self, syntax: str) -> dict[str, str]:
        shop, goods, values = self._shop, self._goods, {"name": self._goods.name}
        if self._is_terse:
            return values
        for label, key, share in (
            ("brand", "brand", 0.65),
            ("sku", "sku", 0.6),
            ("gtin", "gtin13", 0.3),
            ("mpn", "mpn", 0.25),
        ):
            if shop.chance(share) and getattr(goods, label) and (syntax != "opengraph" or label == "brand"):
                values[key] = self._tell(label)
        if "sku" in values and goods.sku in self._printed and shop.chance(0.12):
            values["sku"] = goods.number
        if "mpn" not in values and "sku" in values and shop.chance(0.15):
            values["mpn"] = values["sku"]
        if "brand" not in values and shop.chance(0.06):
            values["brand"] = shop.name
        if shop.chance(0.12):
            values["productID"] = goods.number
        if shop.chance(0.75):
            values["availability"] = f"https://schema.org/{self.availability}"
            if self.truth["availability"] and not self._has_button and shop.chance(0.3):
                values["availability"] = "https://schema.org/InStock"
            self.truth["availability"] = [self.availability]
        if shop.chance(0.9 if self._has_price else 0.5):
            price = goods.price
            if self._has_price and shop.chance(0.25 if self._old_price else 0.12):  # stale, or without tax
                price = self._old_price or shop.round_price(price * self._random.choice((1.1, 1.3, 1.6, 1 / 1.2)))
            elif self._has_price and shop.chance(0.06):  # in cents
                price *= 100
            else:
                self.truth["price"] = [f"{price:.2f}"]
                if self._has_price and shop.chance(0.04):  # a translation, or the warehouse's name
                    values["name"] = f"{shop.coin().title()} {shop.coin()}"
            written = shop.write_money(price) if shop.chance(0.1) else f"{price:.2f}".removesuffix(".00")
            is_range = shop.chance(0.1)
            values |= {"lowPrice": written, "highPrice": f"{price * 1.4:.2f}"} if is_range else {"price": written}
            values["priceCurrency"] = shop.currency
        return values

    def _tell(self, label: str) -> str:
        """Return one of the product's values, and note that the page states it."""
        value: str = getattr(self._goods, label)
        self.truth[label] = [value]
        return value

    def _caption(self, label: str) -> tuple[str, str]:
        """Return the caption and the markup of a value that is printed."""
        shop, value = self._shop, self._tell(label)
        self._printed += (value,)
        others = {"sku": ("code", 0.2), "brand": ("maker", 0.35), "mpn": ("model", 0.2)}
        other, share = others.get(label, (label, 0))
        caption = (
            "ISBN"
            if label == "gtin" and self._goods.is_book
            else shop.say(other if shop.chance(share) else label, anew=True)
        )
        return caption, shop.link(value, "brand" * shop.chance(0.5)) if label == "brand" and shop.chance(
            0.5
        ) else escape(value)

    def _state(self, label: str) -> str:
        caption, value = self._caption(label)
        form = self._random.choice(
            ("{}{}{}", "<b>{}{}</b>{}", "{}{}<span>{}</span>", "<div>{}{}</div><div>{}</div>", "({}{}{})")
        )
        return form.format(caption, ": " if label == "brand" else self._colon, value)

    def _add_byline(self, above: list[str], below: list[str]) -> None:
        """Add what stands by a heading: the brand alone, an author, a category, a badge or a rating."""
        shop, goods = self._shop, self._goods
        if goods.brand and shop.chance(0.4):
            brand = (
                shop.link(self._tell("brand"), "brands" * shop.chance(0.5))
                if shop.chance(0.7)
                else escape(self._tell("brand"))
            )
            if shop.chance(0.6):
                above.append(shop.wrap(self._random.choice(("div", "h2", "p")), "brand", brand))
            else:
                after = f" {shop.write_prose(1, 1)}" * shop.chance(0.3)
                byline = shop.link(f"{shop.say('by', anew=True)} {goods.brand}{after}", "brand" * shop.chance(0.5))
                byline = byline if shop.chance(0.3) else f"{shop.say('by') * shop.chance(0.6)} {brand}"
                below.append(shop.wrap("div", "brand", byline))
        if goods.is_book:
            author = shop.link(f"{shop.coin()} {shop.coin()}".title(), "author")
            below.append(f"<div>{shop.say('by') * shop.chance(0.6)} {author}</div>")
        for _ in range(self._random.choice((0, 0, 1, 2))):
            self._random.choice((above, below)).append(shop.wrap("div", "plain", shop.write_prose(1, 3)))
        if shop.chance(0.5):
            score = f"{self._random.uniform(3, 5):.{self._random.randint(1, 2)}f}"
            below.append(
                shop.wrap("div", "review", f"<div>{score}</div>({self._random.randint(1, 3000)} {shop.say('reviews')})")
            )

    def _write_prices(self) -> str:
        shop, random, price = self._shop, self._random, self._goods.price
        self.truth["price"] = [f"{price:.2f}"]
        tag, money = random.choice(("div", "span")), shop.write_money
        look = random.choice(("", "", "", "", "", "font-size:24px", "font-weight:bold", "color:#c00;font-size:20px"))
        cue = random.choices(("price", "from", "gross"), (75, 15, 10))[0]
        lead = f"{shop.say(cue)}{random.choice((': ', ' '))}" * shop.chance(0.55 if self._old_price else 0.4)
        trail = random.choices(("", shop.say("gross"), f"/ {shop.coin()}", "*", shop.coin()), (65, 17, 8, 5, 5))[0]
        own = shop.wrap(
            random.choice(("span",) * 7 + ("strong", "h2", "h3", "p")),
            "price",
            money(price, in_pieces=True),
            f'style="{look}"',
        )
        if not self._old_price and shop.chance(0.1):  # the range of its variants
            own += f" – {money(shop.round_price(price * random.uniform(1.1, 2) + 1))}"
        if self._old_price and shop.chance(0.12):  # both prices in one piece of text
            both = f"{shop.say('old')} {money(self._old_price)}{random.choice((' ', '<br>'))}{lead}{money(price)}"
            return shop.wrap("p", random.choice(("plain", "box")), both)
        if shop.chance(0.12):  # with no element of its own
            own = money(price)
        own = f"<ins>{own}</ins>" if self._old_price and shop.chance(0.15) else own
        parts = [f"<{tag}>{lead}{'<br>' * shop.chance(0.2)}{own} {trail}</{tag}>"]
        if old := self._old_price:
            struck = shop.wrap(
                random.choice(("del", "s", "span", "span")), "old", money(old, in_pieces=shop.chance(0.3))
            )
            caption = f"{shop.say('old')}{random.choice((': ', ' ', '<br>'))}" * shop.chance(0.5)
            parts.insert(shop.chance(0.45), f"<{tag}>{caption}{struck}</{tag}>")
            if shop.chance(0.5):
                form = random.choice(
                    ("{0} {1} ({2}%)", "-{2}%", "-{1}", "{1} {0}", "{0}:<br>{1}", "{0}:<br>({2}%) {1}")
                )
                saved = form.format(shop.say("saving"), money(old - price), round(100 - 100 * price / old))
                parts.insert(0 if shop.chance(0.2) else 2, shop.wrap(tag, "saving", saved))
        for trap in () if self._is_simple else self._write_other_amounts():
            parts.insert(0 if shop.chance(0.22) else len(parts), trap)
        return shop.wrap("div", "box", " ".join(parts))

    def _write_other_amounts(self) -> list[str]:
        """Write some of an instalment, a unit price, the price without tax, shipping and another seller's price."""
        shop, random, price = self._shop, self._random, self._goods.price
        times, unit = random.choice((3, 4, 6, 10, 12, 24)), random.choice(("kg", "l", "100 g", "m²", "1 kg"))
        instalment = price / times * random.choice((1, 1, 1.13))
        shipping = shop.round_price(random.uniform(2, 15) * shop.rate)
        # The share of pages, the role, the cue, the amount, and the forms of a phrase {0} with an amount {1}.
        traps = (
            (0.3, "instalment", "instalment", instalment, "{2}x {1} {0}|{2} {0} {1}|{4} <b>{1}</b> {0}|{2} x {1}"),
            (0.16, "unit", "unit", price * random.choice((0.1, 0.4, 1.33, 2, 4, 10)), "({1} / {3})|{1}/{3}|{0}: {1}"),
            (0.12, "unit", "net", price / random.choice((1.1, 1.19, 1.2, 1.23)), "{1} {0}|{0}: {1}"),
            (0.35, "shipping", "shipping", shipping, "{0}: {1}|+ {1} {0}|{0}<br>{1}"),
            (0.1, "plain", "seller", price * random.uniform(0.5, 1.3), "{5} {1}|{5} {4} {1}|{0} {5}<br>{1}"),
        )
        parts, words = [], (times, unit, shop.say("from"), shop.write_prose(2, 6))
        for share, role, cue, amount, forms in traps:
            if shop.chance(share):
                form = random.choice(forms.split("|"))
                parts.append(shop.wrap("div", role, form.format(shop.say(cue), shop.write_money(amount), *words)))
        return parts

    def _write_stock(self) -> list[str]:
        shop, parts = self._shop, []
        if shop.chance(0.85 if self.availability != "InStock" else 0.2 if self._is_bare else 0.55):
            self.truth["availability"] = [self.availability]
            caption = f"{shop.say('stock')}: " * shop.chance(0.3)
            more = self._random.choice(
                ("", "", "", ".", f" ({self._random.randint(1, 40)})", f", {shop.write_prose(2, 6)}")
            )
            parts.append(shop.wrap("div", "stock", f"{caption}<span>{shop.say(self.availability)}</span>{more}"))
        if self.availability == "InStock" and self._has_button and self._syntaxes and shop.chance(0.15):
            # for a style sheet to hide
            parts.append(shop.wrap("span", "stock", shop.say("OutOfStock")) + "<br>")
        if self._has_button:
            parts.append(shop.wrap("button", "buy", shop.say("buy")) + "<br>")
        return parts

    def _write_extras(self) -> list[str]:
        """Write the choices and services around the button, and the notices that a script would show."""
        shop, random, parts = self._shop, self._random, []
        if shop.chance(0.3):
            sizes = (
                f"<li>{size} {shop.say('OutOfStock') * shop.chance(0.15)}</li>"
                for size in range(36, random.randint(38, 46))
            )
            parts.append(shop.wrap("ul", "option", f"<li>{shop.say('property')}</li>{''.join(sizes)}"))
        if shop.chance(0.2):
            costs = (
                shop.write_money(self._goods.price * random.uniform(0.05, 0.3)) for _ in range(random.randint(1, 3))
            )
            parts.append(
                shop.wrap(
                    "div",
                    "option",
                    "".join(f"<p><label>{shop.write_prose(2, 5)} +{cost}</label></p>" for cost in costs),
                )
            )
        if shop.chance(0.15):
            parts.append(
                f"<div hidden>{shop.say('OutOfStock')}<br>{shop.say('notify')} {shop.say('InStock').lower()}</div>"
            )
        if shop.chance(0.2):
            parts.append(f"<p>{shop.say('seller')}: {shop.link(shop.invent_brand())}</p>")
        return parts + [f"<p>{shop.write_prose(1, 7)}</p>" for _ in range(random.randint(0, 4))]

    def _write_details(self) -> str:
        shop, random, goods = self._shop, self._random, self._goods
        if shop.chance(0.25) and (self._has_price or self._syntaxes or not self._is_bare):
            return f"<p>{shop.write_prose(8, 40)}.</p>"
        known = random.choice((0, 0.5, 0.8))  # the share of names that are cue phrases
        rows = [
            (shop.say("property", anew=True) if shop.chance(known) else shop.write_prose(1, 2),
             random.choices((shop.write_measure(), shop.write_prose(1, 2), shop.write_code()), (6, 4, 1))[0])
            for _ in range(random.randint(2, 10))
        ]  # fmt: skip
        shares = (("brand", 0.5), ("sku", 0.25), ("gtin", 0.9 if goods.is_book else 0.25), ("mpn", 0.25))
        if not self._is_sheet or shop.chance(0.3):
            rows += [self._caption(label) for label, share in shares if shop.chance(share) and getattr(goods, label)]
        for cue, share in (("seller", 0.8 if goods.is_book else 0.05), ("model", 0.15)):
            rows += [(shop.say(cue, anew=True), shop.coin().title())] * shop.chance(share)
        if shop.chance(0.15):  # of a part, such as the processor
            rows.append(
                (random.choice(("{} {}", "{1} {0}")).format(shop.say("brand"), shop.coin()), shop.invent_brand())
            )
        random.shuffle(rows)
        outer, row = random.choice(_TABLE_FORMS)
        prose = "".join(
            f"<p>{shop.write_prose(10, 40)}.</p>" for _ in range(0 if self._is_bare else random.randint(0, 3))
        )
        title = f"<h2>{shop.say('specs')}</h2>" * shop.chance(0.35 if self._is_bare else 0.75)
        return f"{title}{prose}<{outer}>{''.join(row.format(*cells) for cells in rows)}</{outer}>"
