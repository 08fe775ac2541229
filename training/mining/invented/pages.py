"""Prints an invented product on an invented shop's page, and labels what the page states."""

from dataclasses import dataclass
from html import escape
from random import Random

from training.mining.invented.facts import Fact, Goods, invent_word, invent_words

_EMPHASES = (
    "<b>{}</b>",
    "<i>{}</i>",
    "<span style='color:#c01818'>{}</span>",
    "<span style='font-size:20px'>{}</span>",
)
_ROWS = ["<div>{}</div>", "<p>{name}: {value}</p>"]
Form = list[str]  # the markup of a list: a wrapper and an item


@dataclass(frozen=True, kw_only=True)
class Shop:
    """A shop's template. Pages that share one differ only in the facts that they choose."""

    name: str
    wrapper: str
    title_separator: str | None  # between the facts that follow the product's name; None if the title has none
    byline: Form | None  # the facts just under the title
    highlights: Form | None
    sheet: Form
    sheet_order: str  # "appeal", "name" or "any"
    section_rows: int  # the data sheet is cut into sections of this many rows
    emphasis: str | None  # for the telling values in the data sheet
    extras: Form | None  # a list of lesser facts
    extra_count: int
    extras_first: bool  # whether that list stands above the data sheet
    offer_lines: int  # about the price and delivery
    offer_first: bool  # whether they stand above the highlights
    other_count: int  # other products, between the top of the page and the rest
    identity_place: str | None  # where the code or brand is printed again: "title", "byline", "row" or "box"


def invent_shop(random: Random, markup: dict[str, list[Form]]) -> Shop:
    """Draw a template from a vocabulary's markup."""

    def maybe(share, choices):
        return random.choice(choices) if random.random() < share else None

    highlights, other_count = maybe(0.4, markup["highlights"]), random.choice((0, 0, 10, 30, 80))
    tags = random.choices(("div", "section", "main", "article"), k=random.randint(1, 4))
    return Shop(
        name=invent_word(random),
        wrapper="".join(f"<{tag}>" for tag in tags) + "{}" + "".join(f"</{tag}>" for tag in reversed(tags)),
        title_separator=maybe(0.45, (", ", " ", " - ", " | ")),
        byline=maybe(0.4, markup["bylines"]),
        highlights=highlights,
        sheet=random.choice(markup["sheets"]),
        sheet_order=random.choice(("appeal", "appeal", "name", "any")),
        section_rows=random.choice((4, 6, 99, 99, 99)),
        emphasis=maybe(0.15, _EMPHASES),
        extras=maybe(0.45, markup["highlights"]),
        extra_count=random.choice((1, 3, 4, 5, 14)),
        extras_first=random.random() < 0.5 and (bool(highlights) or other_count > 20),
        offer_lines=random.choice((1, 3, 6, 15, 30, 50)),
        offer_first=random.random() < 0.6,
        other_count=other_count,
        identity_place=maybe(0.6, ("title", "byline", "row", "box")),
    )


class PageWriter:
    """Writes one page, and collects its labels in the format of `training.mining.gold`."""

    def __init__(self, random: Random, goods: Goods, shop: Shop) -> None:
        self.random, self.goods, self.shop = random, goods, shop
        self.labels: list[dict] = []

    def write(self) -> dict:
        """Return the labelled page, with its markup as `html`."""
        random, goods, shop = self.random, self.goods, self.shop
        identity = [goods.identity[key] for key in ("code", "brand", "model") if key in goods.identity]
        random.shuffle(identity)
        title, byline = self._write_title(), self._write_list(shop.byline, self._choose(1, 3), "heading")
        highlights = self._write_list(shop.highlights, self._choose(3, 5), "highlight")
        lesser = [fact for fact in goods.facts if 0 < fact.appeal < 0.2 or (fact.appeal and shop.extra_count > 9)]
        lesser = random.sample(lesser, min(shop.extra_count, len(lesser)))
        extras = f"<h3>{invent_word(random)}</h3>{self._write_list(shop.extras, lesser, 'bullet')}"
        top = [self._write_offer(), f"<div>{highlights}</div>"][:: 1 if shop.offer_first else -1]
        match shop.identity_place:
            case "title":
                title += f" - {goods.identity['code'].value}"
            case "byline":
                byline += f"<p><a href='/s'>{identity[0].value}</a></p>"
            case "row":
                byline += self._write_list(_ROWS, identity[: random.randint(1, 2)], "spec")
            case "box":
                top.append(self._write_list(_ROWS, identity, "spec"))
        rest = [extras, self._write_sheet()][:: 1 if shop.extras_first else -1]
        steps = (goods.words["home"][0], random.choice((goods.identity["type"].value, invent_word(random))))
        path = "".join(f"<a href='/c'>{escape(step)}</a> › " for step in steps)
        body = (
            f"<nav>{self._write_links(8)}</nav><div>{path}</div><div><h1>{escape(title)}</h1>{byline}</div>"
            f"{''.join(top)}{self._write_prose()}<div>{self._write_others()}</div>{''.join(rest)}"
            f"<h2>{goods.words['reviews'][0]}</h2>{self._write_prose()}<footer>{self._write_links(5)}</footer>"
        )
        head = f"<meta charset='utf-8'><title>{escape(title)} | {shop.name}</title>"
        html = f"<!DOCTYPE html>{head}<body>{shop.wrapper.format(body)}"
        return {"html": html, "tuples": self.labels, "neutral": [{"kind": "heading", "text": title}]}

    def _choose(self, fewest: int, most: int) -> list[Fact]:
        """Draw some facts to make prominent, each with a chance that follows its appeal."""
        facts = [fact for fact in self.goods.facts if fact.appeal]
        facts.sort(key=lambda fact: self.random.expovariate(fact.appeal**1.5))
        return facts[: self.random.randint(fewest, most)]

    def _label(self, fact: Fact, source: str, name: str | None, value: str) -> None:
        attribute = None if fact.is_identity else fact.name
        self.labels.append({"feature": name, "value": value, "attr": attribute, "source": source})

    def _word(self, fact: Fact, source: str, *, named: bool) -> str:
        """Word a fact as running text, and label it."""
        value = fact.name if fact.form == "flag" else fact.value
        if fact.form == "amount" and self.random.random() < 0.4:
            value = value.replace(" ", "")
        named = fact.form != "flag" and (named or (fact.form == "number" and len(value) != 4))
        self._label(fact, source, fact.name if named else None, value)
        if named:
            return (
                f"{value} {fact.name}" if value[0].isdigit() and self.random.random() < 0.5 else f"{fact.name} {value}"
            )
        return f"{self.goods.words['by'][0]} {value}" if fact.form == "person" else value

    def _write_title(self) -> str:
        if fact := self.goods.naming_fact:
            self._label(fact, "heading", None, fact.value)
        if not (separator := self.shop.title_separator):
            return self.goods.name
        facts = [self._word(fact, "heading", named=self.random.random() < 0.3) for fact in self._choose(1, 4)]
        if len(facts) == 1 and self.random.random() < 0.3:
            return f"{facts[0]} {self.goods.name}"
        joints = (separator + "{}", separator + "{}", " ({})", f" {self.goods.words['with'][0]} {{}}")
        return self.goods.name + self.random.choice(joints).format(separator.join(facts))

    def _write_list(self, form: Form | None, facts: list[Fact], source: str, emphasis: str | None = None) -> str:
        if not form:
            return ""
        (wrapper, item), items = form, []
        for fact in facts:
            if "{name}" in item:
                self._label(fact, source, fact.name, fact.value)
                marked = emphasis if emphasis and fact.appeal > self.random.uniform(0.3, 0.9) else "{}"
                items.append(item.format(name=escape(fact.name), value=marked.format(escape(fact.value))))
            else:
                text = self._word(fact, source, named=self.random.random() < (0.7 if "{phrase}" in item else 0.1))
                praise = f", {self.random.choice(self.goods.words['praise'])}" * (self.random.random() < 0.25)
                items.append(item.format(text=escape(text), phrase=escape(text + praise)))
        return wrapper.format("".join(items).rstrip(" ·,|–/"))

    def _write_sheet(self) -> str:
        random, shop = self.random, self.shop
        least = self.goods.coverage
        facts = [fact for fact in self.goods.facts if random.random() < least + (1 - least) * min(2 * fact.appeal, 0.9)]
        random.shuffle(facts)
        if shop.sheet_order == "name":
            facts.sort()
        elif shop.sheet_order == "appeal":
            facts.sort(key=lambda fact: -(fact.appeal + 0.7 * fact.is_identity + random.gauss(0, 0.15)))
        sections = [
            f"<h4>{invent_word(random)}</h4>" * (len(facts) > shop.section_rows)
            + self._write_list(shop.sheet, facts[start : start + shop.section_rows], "spec", shop.emphasis)
            for start in range(0, len(facts), shop.section_rows)
        ]
        return f"<div><h2>{self.goods.words['sheet'][0]}</h2>{''.join(sections)}</div>"

    def _write_offer(self) -> str:
        words = self.goods.words
        lines = [
            f"<div>{escape(line)}</div>" for line in self.random.choices(words["service"], k=self.shop.offer_lines)
        ]
        price = f"<p><b>{self.random.randint(5, 400)},99 €</b></p>"
        return f"<div>{price}<button>{words['buy'][0]}</button>{''.join(lines)}</div>"

    def _write_prose(self) -> str:
        return f"<p>{'. '.join(invent_words(self.random, 8, 16).capitalize() for _ in range(4))}.</p>"

    def _write_others(self) -> str:
        card = "<div><a href='/p'>{}</a><p>{},99 €</p></div>"
        cards = (
            card.format(invent_words(self.random, 2, 3), self.random.randint(5, 400))
            for _ in range(self.shop.other_count)
        )
        return "".join(cards)

    def _write_links(self, count: int) -> str:
        return "".join(f"<div><a href='/c'>{invent_word(self.random)}</a></div>" for _ in range(count))
