"""The styles and list definitions of a Word document."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ecrf.document.office.archive import Element, local_name
from ecrf.document.office.manuscript import Changes, Format, parse_colour, parse_count, parse_length
from ecrf.document.office.numbering import BULLET, MAX_LEVELS, Level, ListCounter

_TWIP = 0.05  # in points
_MAX_ANCESTORS = 50  # of a style; this also ends a circle
_SWITCHES = {"b": "bold", "i": "italic", "vanish": "hidden", "pageBreakBefore": "starts_page"}
_ALIGNMENTS = {"center": 0.5, "right": 1.0, "end": 1.0}
# For each element, the field of a format that each of its attributes sets.
_LENGTHS = {
    "ind": {"left": "indent", "start": "indent", "firstLine": "first_indent", "hanging": "first_indent"},
    "spacing": {"before": "space_before", "after": "space_after"},
}
NUMBER_STYLES = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "chicago": "*",
    "none": "",
}


def is_on(value: str | None) -> bool:
    """Whether a switch has this value when it is on. One without a value is on."""
    return value not in ("0", "false", "off")


class Names:
    """Looks up children and attributes in a document's namespace, which is another in Strict files."""

    def __init__(self, root: Element) -> None:
        self.prefix = root.tag.removesuffix(local_name(root.tag))

    def get(self, element: Element, attribute: str) -> str | None:
        return None if element is None else element.get(self.prefix + attribute)

    def children(self, element: Element, name: str) -> Iterator[Element]:
        return iter(()) if element is None else element.iterchildren(self.prefix + name)

    def child(self, element: Element, *path: str) -> Element:
        """Return the first element at this path, or None."""
        for name in path:
            element = next(self.children(element, name), None)
        return element

    def value(self, element: Element, *path: str) -> str | None:
        """Return the `val` attribute of the element at this path."""
        return self.get(self.child(element, *path), "val")


class Styles:
    """Works out formats from the document's defaults, its styles and the properties of a paragraph or run."""

    def __init__(self, root: Element, names: Names) -> None:
        self._names = names
        self._styles = {names.get(style, "styleId"): style for style in names.children(root, "style")}
        defaults = (
            key
            for key, style in self._styles.items()
            if names.get(style, "type") == "paragraph" and is_on(names.get(style, "default") or "0")
        )
        self._default_id = next(defaults, None)
        run, paragraph = (names.child(root, "docDefaults", f"{name}Default", name) for name in ("rPr", "pPr"))
        self._base = Format(size=10.0)._replace(**self._read_changes(run) | self._read_changes(paragraph))
        self._changes: dict[str | None, Changes] = {}
        self._lists: dict[str | None, list[Element]] = {}

    def format_paragraph(self, properties: Element) -> Format:
        """Return the format of a paragraph with this `pPr`."""
        key = self._names.value(properties, "pStyle")
        style = self._inherit_changes(key if key in self._styles else self._default_id)
        if key and key not in self._styles:  # Its id may still tell a title or a heading.
            style = style | {"style": key}
        return self._base._replace(**style | self._read_changes(properties))

    def format_run(self, properties: Element, paragraph: Format) -> Format:
        """Return the format of a run with this `rPr`."""
        style = self._inherit_changes(self._names.value(properties, "rStyle"))
        # A character style's italics switch off those of the paragraph's style, and so does its bold.
        toggled: Changes = {
            name: style[name] != getattr(paragraph, name) for name in ("bold", "italic") if name in style
        }
        toggled["style"] = paragraph.style
        return paragraph._replace(**style | toggled | self._read_changes(properties))

    def find_list(self, properties: Element) -> tuple[str | None, int]:
        """Return the id of the list that a paragraph with this `pPr` is in, if any, and its level there."""
        names, key = self._names, self._names.value(properties, "pStyle")
        if key not in self._lists:
            inherited = (names.child(style, "pPr", "numPr") for style in self._list_ancestors(key))
            self._lists[key] = [each for each in inherited if each is not None]
        sources = [names.child(properties, "numPr"), *self._lists[key]]
        list_id, level = (
            next(filter(None, (names.value(s, name) for s in sources)), None) for name in ("numId", "ilvl")
        )
        return list_id, min(parse_count(level), MAX_LEVELS - 1)

    def _list_ancestors(self, key: str | None) -> list[Element]:
        """Return a style, the one that it is based on, and so on."""
        ancestors: list[Element] = []
        while key and key in self._styles and len(ancestors) < _MAX_ANCESTORS:
            ancestors.append(self._styles[key])
            key = self._names.value(ancestors[-1], "basedOn")
        return ancestors

    def _inherit_changes(self, key: str | None) -> Changes:
        if key not in self._changes:
            changes = self._changes[key] = {}
            for style in reversed(self._list_ancestors(key)):
                changes |= self._read_changes(self._names.child(style, "pPr"))
                changes |= self._read_changes(self._names.child(style, "rPr"))
                changes["style"] = self._names.value(style, "name") or ""
        return self._changes[key]

    def _read_changes(self, properties: Element) -> Changes:
        """Read a `pPr` or an `rPr`."""
        changes: Changes = {}
        get = self._names.get
        for element in () if properties is None else properties:
            name, value = local_name(element.tag), get(element, "val")
            if name in _SWITCHES:
                changes[_SWITCHES[name]] = is_on(value)
            elif name in _LENGTHS:
                for attribute, field in _LENGTHS[name].items():
                    if length := get(element, attribute):
                        changes[field] = parse_length(length, _TWIP) * (-1 if attribute == "hanging" else 1)
            elif name == "sz" and (size := parse_length(value, 0.5)):
                changes["size"] = size
            elif name == "rFonts" and (font := get(element, "asciiTheme") or get(element, "ascii")):
                changes["font"] = font
            elif name == "color":
                changes["colour"] = parse_colour(value)
            elif name == "vertAlign":
                changes["raised"] = value == "superscript"
            elif name == "position" and parse_length(value, 0.5) >= 2.5:
                changes["raised"] = True
            elif name == "jc":
                changes["align"] = _ALIGNMENTS.get(value or "", 0.0)
            elif name == "outlineLvl":
                changes["heading"] = (parse_count(value, 9) + 1) % 10  # 9 is body text
        return changes


class Lists:
    """Counts the items of the document's lists. Lists that share a definition count on from each other."""

    def __init__(self, root: Element, names: Names) -> None:
        self._names = names
        self._lists = {names.get(each, "numId"): each for each in names.children(root, "num")}
        definitions = {names.get(each, "abstractNumId"): each for each in names.children(root, "abstractNum")}
        by_style = {style: each for each in definitions.values() if (style := names.value(each, "styleLink"))}
        self._definitions = {
            key: by_style.get(names.value(each, "numStyleLink") or "", each) for key, each in definitions.items()
        }
        self._shared_levels = {key: self._read_levels(each) for key, each in self._definitions.items()}
        self._counters: dict[Element, ListCounter] = defaultdict(ListCounter)
        self._started: dict[str, tuple[ListCounter, dict[int, Level], dict[int, int]]] = {}

    def count_item(self, list_id: str | None, depth: int) -> str:
        """Count an item of a list, and return its printed number, or "" if there is no such list."""
        if not list_id or list_id not in self._lists:
            return ""
        if list_id not in self._started:
            self._started[list_id] = self._start(self._lists[list_id])
        counter, levels, restarts = self._started[list_id]
        return counter.count_item(levels, depth, restarts.pop(depth, None))

    def _start(self, element: Element) -> tuple[ListCounter, dict[int, Level], dict[int, int]]:
        """Return a list's counter, its levels, and the numbers at which it starts any of them afresh."""
        names, key = self._names, self._names.value(element, "abstractNumId")
        levels, restarts = dict(self._shared_levels.get(key, {})), {}
        for override in names.children(element, "lvlOverride"):
            levels |= self._read_levels(override)
            if start := names.value(override, "startOverride"):
                restarts[parse_count(names.get(override, "ilvl"))] = parse_count(start)
        return self._counters[self._definitions.get(key)], levels, restarts

    def _read_levels(self, parent: Element) -> dict[int, Level]:
        names, levels = self._names, {}
        for level in islice(names.children(parent, "lvl"), MAX_LEVELS):
            style = names.value(level, "numFmt") or ""
            pattern = BULLET if style == "bullet" else names.value(level, "lvlText") or ""
            depth = min(parse_count(names.get(level, "ilvl")), MAX_LEVELS)
            levels[depth] = Level(pattern, NUMBER_STYLES.get(style, "1"), parse_count(names.value(level, "start"), 1))
        return levels
