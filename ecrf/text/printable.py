"""Makes untrusted text safe to show on one line."""

from ecrf.text.patterns import lazy

# Control characters, which a terminal would obey, the marks that reorder the text after them, and halves of
# surrogate pairs, which have no UTF-8.
_UNPRINTABLE = lazy(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def make_printable(text: str) -> str:
    """Replace each line break or tab by a space, and other unsafe characters by U+FFFD. The length is unchanged."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
