"""BibTeX's name lists. They are split before their LaTeX is read, since braces keep "and" and commas from parting."""

import re

from ecrf.formats.readers.latex import plain_text
from ecrf.formats.readers.people import SUFFIX, given_first, inverted, people, person
from ecrf.formats.readers.values import clean, unescaped
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_AND = lazy(r"[{}]|(?<![^ ])(?:and|AND|And)(?![^ ])")
_COMMA = lazy(r"[{}]|(?<!\\),")
_SPACE = lazy(r"[{}]| |(?<!\\)~")
_OTHERS = lazy(r"(?i)(?:^|,? )(?:others|et\.?[ ~]al\.?)$")
_STARTS_AS_PRINTED = lazy(r"[^\W\d_]\.[ A-Z-]|\S+ (?!(?:III?|IV)$)[A-Z]{1,3}$")  # "A. Smith", "Smith AB"
_NAMED_PART = lazy(r"(family|given|prefix|suffix) ?= ?(.*)")


def name_list(latex: str) -> list[Name]:
    names = []
    for part in _split(latex, _AND):
        names += _names(_OTHERS.sub("", part))
    return [name for name in names if name]


def _names(latex: str) -> list[Name]:
    """One name; or several, where someone has parted them as in print."""
    parts = _split(latex, _COMMA)
    if "=" in latex and (named := {m[1]: _text(m[2]) for m in map(_NAMED_PART.fullmatch, parts) if m}).get("family"):
        family = f"{named.get('prefix', '')} {named['family']}".strip()  # biblatex's extended format
        return [inverted(family, named.get("given", ""), named.get("suffix", ""))]
    texts = list(map(_text, parts))
    if not any(texts):
        return []
    is_protected = any(part.startswith("{") and not part.startswith("{\\") for part in parts)
    if not is_protected and any(";" in text for text in texts):
        return people(", ".join(texts))
    if len(parts) == 1:
        return [_given_first(parts[0], texts[0])]
    if len(parts) == 2 and SUFFIX.fullmatch(texts[1]) and " " in texts[0]:
        return [_given_first(parts[0], texts[0]) | {"suffix": texts[1]}]
    if len(parts) == 2 and (is_protected or not (_STARTS_AS_PRINTED.match(texts[0]) and " " in texts[1])):
        return [inverted(*texts)]
    if len(parts) == 3 and (is_protected or SUFFIX.fullmatch(texts[1]) or texts[1] == "Esq."):
        return [inverted(texts[0], texts[2], texts[1])]
    if len(parts) == 3 and SUFFIX.fullmatch(texts[2]):
        return [inverted(*texts)]
    return people(", ".join(texts))


def _given_first(latex: str, text: str) -> Name:
    words = _split(latex, _SPACE) if "{" in latex else []
    if len(words) == 1 or " " not in text:
        return {"literal": text}
    if words and words[-1].startswith("{") and " " in (last := _text(words[-1])):  # "Ann {Lloyd Webber}"
        cut = next((i for i, word in enumerate(words[1:-1], 1) if word.islower()), len(words) - 1)
        return inverted(clean(f"{_text(' '.join(words[cut:-1]))} {last}"), _text(" ".join(words[:cut])))
    return given_first(text) if text.count(" ") == 1 else person(text)


def _split(latex: str, separator: re.Pattern[str]) -> list[str]:
    """The stretches between those matches of `separator` that lie outside braces. It must match braces too."""
    parts, start, depth = [], 0, 0
    for match in separator.finditer(latex):
        if match[0] in "{}":
            depth += 1 if match[0] == "{" else -1
        elif depth <= 0:
            parts.append(latex[start : match.start()])
            start = match.end()
    return list(filter(None, map(str.strip, [*parts, latex[start:]])))


def _text(latex: str) -> str:
    return clean(unescaped(plain_text(latex)))
