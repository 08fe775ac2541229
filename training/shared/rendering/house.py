"""Print invented works in house styles: those under styles/, which CSL cannot give, and fields in unusual orders."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

from training.shared.rendering.grammar import Expansion, MissingValueError, Node, read_sections
from training.shared.rendering.items import Inventor, has_institution
from training.shared.rendering.pieces import Form, Item, Piece, Printed, mark_pieces, split_pieces

STYLES = Path(__file__).with_name("styles")
_USUAL_ORDER = (
    *("creator", "part", "translator", "EDITION_FIELD", "host", "whole_editor", "GENRE_FIELD", "SERIES_FIELD"),
    *("numbering", "PLACE_FIELD", "publisher", "holding", "DATE_FIELD", "PAGES", "extent", "identifier", "link"),
)
_MOVABLE = ("DATE_FIELD",) * 5 + ("PLACE_FIELD", "publisher", "PAGES", *_USUAL_ORDER)
# The CSL types for which the rules may use ^is_NAME. For any other they may use ^not_NAME.
_FACTS = {
    "article": ("article-journal",),
    "chapter": ("chapter", "paper-conference", "entry-encyclopedia"),
    "dated": ("article-newspaper", "article-magazine", "webpage", "post-weblog"),
    "report": ("report", "standard"),
    "software": ("software", "dataset"),
    "film": ("motion_picture", "broadcast", "song"),
    "web": ("webpage",),
    "preprint": ("article",),
    **{name: (name,) for name in ("patent", "manuscript", "speech", "thesis")},
}
_LAW_VARIABLES = {"title": "title", "container": "container-title", "institution": "authority", "identifier": "number"}


@cache
def read_styles() -> dict[str, dict[str, Node]]:
    """Read the sections of the files under styles/."""
    return read_sections(sorted(STYLES.glob("*.txt")))


def print_in_house_styles(inventor: Inventor, form: Form, random: Random, *, works: int = 8) -> Iterator[Printed]:
    """Yield works without end. Asking for short forms also gives "ibid.".

    Each draw of a style's habits prints so many works, and has a name of its own, such as "typed/12".
    """
    styles = read_styles()
    for number in count():
        style = Expansion(styles["common"], random).expand(f"{form}_style")
        language = Expansion(styles[style], random).expand("language")
        rules = _gather_rules(inventor, language, f"law_{language}" if style == "law" else style)
        habits: dict[str, Node] = {}
        for _ in range(works):
            state = Expansion(rules, random, habits=habits)
            try:
                found, pieces, item = (
                    _print_law(state, form, language) if style == "law" else _print(state, form, inventor)
                )
            except MissingValueError:
                continue
            yield Printed(pieces, f"{style}/{number}", found, item, language)


def _print(state: Expansion, form: Form, inventor: Inventor) -> tuple[Form, list[Piece], Item]:
    item = inventor.invent_item(state.expand("sort"), state.expand("cited_language"), state.random)
    _load_item(state, item)
    if form is Form.SHORT and state.random.random() < 0.25:
        form = Form.IBID
    return form, split_pieces(state.expand(form if form in (Form.SHORT, Form.IBID) else "reference")), item


def _print_law(state: Expansion, form: Form, language: str) -> tuple[Form, list[Piece], Item]:
    """Print a case or a statute. Its values depend on its form, so the item is read off the text."""
    item: Item = {"type": state.expand("law_type"), "language": language}
    pieces = split_pieces(state.expand(item["type"]) + ".")
    item |= {_LAW_VARIABLES[piece.label]: piece.text for piece in pieces if piece.label in _LAW_VARIABLES}
    return form, pieces, item


def embellish(printed: Printed, inventor: Inventor, random: Random) -> list[Piece]:
    """Add what comes from a list or a publisher's site and not from the style: a number, a dash, dates, a tail."""
    state = Expansion(_gather_rules(inventor, printed.language, "common"), random)
    _load_item(state, printed.item)
    pieces = [Piece(piece.text, piece.label) for piece in printed.pieces]
    labels = [piece.label for piece in pieces]
    is_entry = printed.form is Form.ENTRY
    if is_entry and labels[1] == "author" and random.random() < 0.025:
        pieces[1].text = state.expand("ditto")
    if "has_day" in state.values and labels.count("date") == 1 and random.random() < 0.4:
        date = pieces[labels.index("date")]
        date.text = re.sub(r"\w.*\w", lambda _: state.expand("day_date"), date.text)
    marked = mark_pieces(pieces)
    if "accessed" in printed.item and "url" in labels and "note" not in labels and random.random() < 0.4:
        marked += f" {state.expand('visit')}"
    if is_entry and random.random() < (0.12 if printed.item["type"] == "article-journal" else 0.03):
        marked += f" {state.expand('tail')}"
    if random.random() < (0.22 if is_entry else 0.1) and labels[1] != "citation-number":
        marked = state.expand("marker" if is_entry else "note_marker") + marked
    return split_pieces(marked)


@cache
def _gather_rules(inventor: Inventor, language: str, style: str) -> dict[str, Node]:
    coded: dict[str, Node] = {
        "author_names": lambda state: _print_names(state, "author", "FIRST", "NAME"),
        "editor_names": lambda state: _print_names(state, "editor", "ENAME", "ENAME"),
        "translator_names": lambda state: _print_names(state, "translator", "ENAME", "ENAME"),
        "surnames": lambda state: _print_names(state, "creator", "surname_alone", "surname_alone"),
        "access_date": lambda state: _print_date(state, state.values.get("accessed", "")),
        "random_date": _print_random_date,
        "fields_in_order": _print_fields_in_order,
    }
    return inventor.gather_rules(language) | coded | read_styles()[style]


def _load_item(state: Expansion, item: Item) -> None:
    """Give the rules an item's values, and facts about it: values that are present but print nothing."""
    values = {name.lower().replace("-", "_"): value for name, value in item.items() if isinstance(value, str)}
    for role in ("author", "editor", "translator"):
        if role in item:
            values[role] = "¶".join("¦".join(name.values()) for name in item[role])
    values["creator"] = values.get("author") or values.get("editor", "")
    if "page" in item:
        values["first_page"] = item["page"].split("-")[0]
        values["page"] = item["page"].replace("-", state.expand("DASH"))
    if "accessed" in item:
        values["accessed"] = "-".join(map(str, item["accessed"]["date-parts"][0]))
    if "original-date" in item:
        values["original_year"] = str(item["original-date"]["date-parts"][0][0])
    if "issued" in item:
        values |= _spell_date(state, item["issued"]["date-parts"][0])
    for name in ("author", "creator", "publisher", "genre", "edition", "volume", "page", "year", "month", "day"):
        values[f"has_{name}" if values.get(name) else f"no_{name}"] = ""
    for fact, types in _FACTS.items():
        values[f"is_{fact}" if item["type"] in types else f"not_{fact}"] = ""
    values["is_issued" if has_institution(item, is_numbered="genre" in item or "number" in item) else "not_issued"] = ""
    values["in_english" if item["language"] == "en" else "not_english"] = ""
    values["is_part" if "container-title" in item or "event-title" in item else "is_whole"] = ""
    if "not_article" in values and "not_dated" in values:
        values["is_bound"] = ""
    state.values = values


def _spell_date(state: Expansion, parts: list[int]) -> dict[str, str]:
    values = dict(zip(("year", "month_number", "day"), map(str, parts), strict=False))
    if len(parts) > 1:
        values["month"] = state.expand("months").split()[parts[1] - 1]
    return values


def _print_date(state: Expansion, date: str) -> str:
    """Print a date such as "2006-7-17" in one of the language's spellings."""
    if not date:
        raise MissingValueError
    values = _spell_date(state, [int(part) for part in date.split("-")])
    return Expansion(state.rules, state.random, values, state.habits).expand("day_date")


def _print_random_date(state: Expansion) -> str:
    return _print_date(state, state.expand("dated"))


def _print_names(state: Expansion, role: str, first_rule: str, later_rule: str) -> str:
    if not state.values.get(role):
        raise MissingValueError
    names = []
    for parts in (name.split("¦") for name in state.values[role].split("¶")):
        if len(parts) == 1:
            names.append(parts[0])
        else:
            state.values["family"], state.values["given"], *suffix = parts
            name = state.expand(later_rule if names else first_rule)
            names.append(state.random.choice((" ", ", ")).join([name, *suffix]))
    separator = state.expand("SEP")
    if len(names) > 2 and state.random.random() < 0.3:
        return separator.join(names[: state.random.choice((1, 1, 3))]) + state.expand("ETAL")
    return separator.join(names[:-1]) + state.expand("AND") + names[-1] if len(names) > 1 else names[0]


def _print_fields_in_order(state: Expansion) -> str:
    """Print the fields in the style's own order: the usual one, with a few moved."""
    if "fields_in_order" not in state.habits:
        order = list(_USUAL_ORDER)
        for name in state.random.choices(_MOVABLE, k=state.random.choice((1, 2, 2, 3))):
            order.remove(name)
            order.insert(state.random.randint(0 if state.random.random() < 0.3 else 1, len(order) - 1), name)
        gaps = {name: state.expand("gap") for name in order}
        state.habits["fields_in_order"] = lambda state: _join_fields(state, gaps)
    return state.habits["fields_in_order"](state)


def _join_fields(state: Expansion, gaps: dict[str, str]) -> str:
    text = gap = ""
    for name, next_gap in gaps.items():
        try:
            field = state.expand(name)
        except MissingValueError:
            continue
        if field:
            text += (" " if text and field[0] in "([" else gap) + field
            gap = next_gap
    return text
