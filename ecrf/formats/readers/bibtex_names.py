"""Parses BibTeX's lists of names."""

import re

from ecrf.formats.items import OTHERS
from ecrf.formats.readers.markup import decode_text
from ecrf.formats.readers.people import SUFFIX, build_name, parse_given_first, parse_name, parse_names
from ecrf.formats.readers.values import clean_text
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_AND = lazy(r"[{}]|(?<![^ ])(?:and|AND|And)(?![^ ])")
COMMA = lazy(r"[{}]|(?<!\\),")
_SPACE = lazy(r"[{}]| |(?<!\\)~")
_OTHERS = lazy(r"(?i)(?:^|,? )(?:others|et\.?[ ~]al\.?|\{(?:others|et\.?[ ~]al\.?)\})$")
_STARTS_AS_PRINTED = lazy(r"[^\W\d_]\.[ A-Z-]|\S+ (?!(?:III?|IV)$)[A-Z]{1,3}$")  # "A. Smith", "Smith AB"
_GLUED_INITIALS = lazy(r"^(?:[A-ZÀ-Þ]\.[ -]?){0,4}[A-ZÀ-Þ]\.(?=[A-ZÀ-Þ][^\W\d_A-Z])")  # "J.P.Harlan"
_EXTENDED_NAME_PART = lazy(r"(family|given|prefix|suffix) ?= ?(.*)")


def parse_name_list(latex: str) -> list[Name]:
    """Parse a list of names. It is split before its LaTeX is decoded, because braces protect "and" and commas."""
    names = []
    for part in split_outside_braces(latex, _AND):
        whole, is_cut = _OTHERS.subn("", part)
        names += _parse_between_ands(whole) + [OTHERS] * is_cut
    return [name for name in names if name]


def _parse_between_ands(latex: str) -> list[Name]:
    """Parse the text between two "and"s: one name, or several if they are separated as in print."""
    parts = split_outside_braces(latex, COMMA)
    if "=" in latex and (
        named := {m[1]: decode_text(m[2]) for m in map(_EXTENDED_NAME_PART.fullmatch, parts) if m}
    ).get("family"):
        family = f"{named.get('prefix', '')} {named['family']}".strip()  # biblatex's extended format
        return [build_name(family, named.get("given", ""), named.get("suffix", ""))]
    texts = list(map(decode_text, parts))
    if not any(texts):
        return []
    is_braced = any(part.startswith("{") and not part.startswith("{\\") for part in parts)
    if not is_braced and any(";" in text for text in texts):
        return parse_names(", ".join(texts))
    if len(parts) == 1:
        return [_parse_uninverted(parts[0], texts[0])]
    if len(parts) == 2 and SUFFIX.fullmatch(texts[1]) and " " in texts[0]:
        return [_parse_uninverted(parts[0], texts[0]) | {"suffix": texts[1]}]
    if len(parts) == 2 and (is_braced or not (_STARTS_AS_PRINTED.match(texts[0]) and " " in texts[1])):
        return [build_name(*texts)]
    if len(parts) == 3 and (is_braced or SUFFIX.fullmatch(texts[1]) or texts[1] == "Esq."):
        return [build_name(texts[0], texts[2], texts[1])]
    if len(parts) == 3 and SUFFIX.fullmatch(texts[2]):
        return [build_name(*texts)]
    return parse_names(", ".join(texts))


def _parse_uninverted(latex: str, text: str) -> Name:
    """Parse a name without commas, given both as LaTeX and as plain text. Braces group its words."""
    if not latex.startswith("{") or latex.startswith("{\\"):
        text = _GLUED_INITIALS.sub(r"\g<0> ", text)
    words = split_outside_braces(latex, _SPACE) if "{" in latex else []
    if (len(words) == 1 and text == decode_text(latex)) or " " not in text:
        return {"literal": text}
    if words and words[-1].startswith("{") and " " in (last := decode_text(words[-1])):  # "Ann {Lloyd Webber}"
        cut = next((i for i, word in enumerate(words[1:-1], 1) if word.islower()), len(words) - 1)
        return build_name(
            clean_text(f"{decode_text(' '.join(words[cut:-1]))} {last}"), decode_text(" ".join(words[:cut]))
        )
    return parse_given_first(text) if text.count(" ") == 1 else parse_name(text)


def split_outside_braces(latex: str, separator: re.Pattern[str]) -> list[str]:
    """Split at the matches of `separator` that lie outside braces. The pattern must match braces too."""
    parts, start, depth = [], 0, 0
    for match in separator.finditer(latex):
        if match[0] in "{}":
            depth += 1 if match[0] == "{" else -1
        elif depth <= 0:
            parts.append(latex[start : match.start()])
            start = match.end()
    return list(filter(None, map(str.strip, [*parts, latex[start:]])))
