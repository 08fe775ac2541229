"""The styles and list styles of an OpenDocument text."""

from collections.abc import Iterable

from ecrf.document.office.archive import Element, local_name
from ecrf.document.office.manuscript import Changes, Format, parse_colour, parse_count, parse_length
from ecrf.document.office.numbering import BULLET, MAX_LEVELS, Level

_MAX_ANCESTORS = 50  # of a style; this also ends a circle
_ALIGNMENTS = {"center": 0.5, "right": 1.0, "end": 1.0}
_LENGTHS = {
    **{"margin-left": "indent", "text-indent": "first_indent"},
    **{"margin-top": "space_before", "margin-bottom": "space_after"},
}


def read_attributes(element: Element) -> dict[str, str]:
    """Return an element's attributes by their names without namespaces."""
    return {local_name(name): value for name, value in element.items()}


class Styles:
    """Works out formats from named and automatic styles."""

    def __init__(self, containers: Iterable[Element]) -> None:
        # By family and name. A family's defaults have the name "".
        self._styles: dict[tuple[str, str], tuple[dict[str, str], Changes]] = {}
        self.lists: dict[str, dict[int, Level]] = {}
        for container in containers:
            is_named = local_name(container.tag) == "styles"
            for element in container:
                attributes = read_attributes(element)
                name = attributes.get("name", "")
                if local_name(element.tag) == "list-style":
                    self.lists[name] = dict(map(_read_level, element))
                elif (family := attributes.get("family")) in ("paragraph", "text"):
                    changes = _read_changes(element)
                    if is_named and family == "paragraph":
                        changes["style"] = name.replace("_20_", " ")
                    self._styles[family, name] = attributes, changes
        self._formats: dict[tuple[str, str, Format], Format] = {}
        self._base = self.apply("paragraph", "", Format())

    def format_paragraph(self, name: str) -> Format:
        """Return the format of a paragraph in this style. A style that the file does not define keeps its name."""
        if ("paragraph", name) not in self._styles:
            return self._base._replace(style=name.replace("_20_", " "))
        return self.apply("paragraph", name, self._base)

    def apply(self, family: str, name: str, format: Format) -> Format:
        """Change a format as a style and its ancestors do."""
        key = family, name, format
        if key not in self._formats:
            for _, changes in reversed(self._list_ancestors(family, name)):
                size = changes.get("size", format.size)
                if size < 0:  # a share of the size that it inherits
                    size = min(round(-size * format.size, 1), 1000)
                format = format._replace(**changes | {"size": size})
            self._formats[key] = format
        return self._formats[key]

    def find_list_style(self, name: str) -> str:
        """Return the name of the list style that a paragraph style has."""
        ancestors = self._list_ancestors("paragraph", name)
        return next(
            (attributes["list-style-name"] for attributes, _ in ancestors if "list-style-name" in attributes), ""
        )

    def _list_ancestors(self, family: str, name: str | None) -> list[tuple[dict[str, str], Changes]]:
        """Return a style, its parent, and so on."""
        ancestors: list[tuple[dict[str, str], Changes]] = []
        while name is not None and (family, name) in self._styles and len(ancestors) < _MAX_ANCESTORS:
            ancestors.append(self._styles[family, name])
            name = ancestors[-1][0].get("parent-style-name")
        return ancestors


def _read_changes(style: Element) -> Changes:
    """Read a style's properties. A size that is given in per cent becomes a negative share."""
    changes: Changes = {}
    for name, value in (item for properties in style for item in read_attributes(properties).items()):
        if name in _LENGTHS and not value.endswith("%"):
            changes[_LENGTHS[name]] = parse_length(value)
        elif name == "font-size" and (size := parse_length(value)) > 0:
            changes["size"] = -size / 100 if value.endswith("%") else size
        elif name == "font-weight":
            changes["bold"] = value == "bold" or parse_count(value) >= 600
        elif name == "font-style":
            changes["italic"] = value != "normal"
        elif name in ("font-name", "font-family"):
            changes["font"] = value.strip("'").rstrip("0123456789")  # One font may be declared as "Arial" and "Arial1".
        elif name == "color":
            changes["colour"] = parse_colour(value)
        elif name == "text-position":
            changes["raised"] = value.startswith("super") or parse_length(value) > 0
        elif name == "display":
            changes["hidden"] = value == "none"
        elif name == "text-align":
            changes["align"] = _ALIGNMENTS.get(value, 0.0)
        elif name == "break-before":
            changes["starts_page"] = value == "page"
    return changes


def _read_level(element: Element) -> tuple[int, Level]:
    """Read one level of a list style, and return it with its depth from 0."""
    attributes = read_attributes(element)
    number = min(parse_count(attributes.get("level"), 1), MAX_LEVELS)
    if local_name(element.tag) != "list-level-style-number":
        return number - 1, Level(BULLET)
    first = max(number - parse_count(attributes.get("display-levels"), 1), 0) + 1
    numbers = ".".join(f"%{each}" for each in range(first, number + 1))
    pattern = attributes.get("num-prefix", "") + numbers + attributes.get("num-suffix", "")
    return number - 1, Level(pattern, attributes.get("num-format", ""), parse_count(attributes.get("start-value"), 1))
