"""The punctuation after a span's last element that still belongs to the span."""

_OPENING = {")": "(", "]": "[", "”": "“", "»": "«", "）": "（", "］": "［"}
_ALWAYS = "?!+%？！"
EDGE_MARKS = frozenset((".", *_ALWAYS, *_OPENING))


def widen(text: str, start: int, end: int) -> int:
    """Move the end past an initial's full stop, a question mark, and brackets or quotes opened inside the span."""
    for mark in text[end : end + 4]:
        if mark == ".":
            initial = text[end - 1].isupper() and (end - 1 == start or not text[end - 2].isalnum())
            if not (initial or _closes(text, start, end, text[end + 1 : end + 2])):
                break
        elif mark not in _ALWAYS and not _closes(text, start, end, mark):
            break
        end += 1
    return end


def _closes(text: str, start: int, end: int, mark: str) -> bool:
    return mark in _OPENING and text.count(_OPENING[mark], start, end) > text.count(mark, start, end)
