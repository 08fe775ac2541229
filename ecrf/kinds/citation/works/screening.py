"""A quick test of which references are worth showing to the splitter. It passes few of an ordinary list."""

from ecrf.datatypes import Result
from ecrf.text.patterns import lazy

_ONCE_A_WORK = frozenset(("author", "title", "container", "date", "volume", "pages"))
_BAFFLED, _DOUBTFUL, _SURE = 0.1, 0.5, 0.95  # confidences
_MAX_UNLABELLED = 8  # characters in a row; punctuation takes no more
# A semicolon before a word, unless it follows a name or an initial, as it does in a list of authors.
_SEMICOLON = lazy(r"[;；](?:(?<=[\d)\]”» ].)|(?<=[a-z]\..))\s*+[^\d\s]")
_YEAR = r"[12](?<![\w/.–-].)(?:(?<=1)[6-9]|(?<=2)0)\d\d(?![\d/–-])"  # A search skips quickly to a first character.
_TWO_YEARS = lazy(rf"(?s){_YEAR}.{{15,2000}}?{_YEAR}")


def may_cite_several(result: Result) -> bool:
    """Whether a reference shows a trace of a second work, which the tagger would repeat a field for, or stumble on."""
    text, confidence = result.text, result.confidence
    if confidence < _BAFFLED:
        return True
    seen, last_end = set(), 0
    for label, start, end, _ in result.spans:
        if start - last_end > _MAX_UNLABELLED or (label in seen and label in _ONCE_A_WORK):
            return True
        seen.add(label)
        last_end = end
    return (
        len(text) - last_end > _MAX_UNLABELLED
        or (confidence < _DOUBTFUL and ("note" in seen or "date" not in seen))  # as with "ibid." or a short title
        or ((";" in text or "；" in text) and bool(_SEMICOLON.search(text)))
        or (confidence < (_SURE if "note" in seen else _DOUBTFUL) and bool(_TWO_YEARS.search(text)))
    )
