"""Says why a block gave no header."""

from ecrf.datatypes import Result

_MIN_WORDS = 3
_MIN_LETTER_SHARE = 0.4  # of the characters other than spaces and full stops, which a table of contents is full of
_QUOTED_LENGTH = 40  # characters


def explain_missing_header(result: Result) -> str | None:
    """Return the cause and a remedy if a header has neither a title nor an author, and otherwise None."""
    if "title" in result.record or "author" in result.record:
        return None
    words = result.text.split()
    characters = "".join(words).replace(".", "")
    remedy = "give a file or text that starts with the paper's title page"
    if len(words) < _MIN_WORDS:
        cause = "it has almost no text"
        remedy = "if it is a scan, add a text layer with OCR" if result.page_size else remedy
    elif sum(map(str.isalpha, characters)) < _MIN_LETTER_SHARE * len(characters):
        cause = "its text is mostly digits and signs"
        remedy = (
            "if it cannot be copied from a PDF viewer, make a new text layer with OCR" if result.page_size else remedy
        )
    else:
        cause = f"the text that starts {' '.join(words)[:_QUOTED_LENGTH]!r} does not look like a first page"
    return f"no title and no author were found, as {cause}; {remedy}"
