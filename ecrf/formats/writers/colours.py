"""One colour for each label, the same in the terminal and in the report."""

from zlib import crc32

# Fields that usually stand side by side differ, and red is kept for doubt.
# A record's keys share the colour of the label that they come from.
_NAMES = {
    "blue": "author publisher issue identifier url DOI URL ISBN ISSN arxiv",
    "green": "title pages page email",
    "magenta": "container container-title institution affiliation keywords keyword",
    "yellow": "date issued series collection-title edition genre number marker degree phone fax",
    "cyan": "volume editor translator location publisher-place address abstract",
    "grey": "citation-number note other",
}
_COLOURS = {name: colour for colour, names in _NAMES.items() for name in names.split()}


def colour_of(name: str) -> str:
    return _COLOURS.get(name) or list(_NAMES)[crc32(ascii(name).encode()) % (len(_NAMES) - 1)]
