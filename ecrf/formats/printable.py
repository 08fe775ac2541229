"""Users' text, made safe to show on one line."""

from ecrf.patterns import lazy

# Control characters, which a terminal would obey, and the marks that reorder the text after them.
_UNPRINTABLE = lazy(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` at its own length, with a space for each line break or tab and U+FFFD for other control characters."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
