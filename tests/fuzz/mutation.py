"""Random changes to a sample that keep enough of its structure to get past a parser's first checks."""

import json
import re

import numpy as np

TOKEN = re.compile(r"\w+|\s|.", re.DOTALL)
# What people's text is made of, and what parsers stumble on. "§" becomes a running number where a piece is repeated.
PIECES = [
    *" \n\t,.;:-–—/\\'\"“”‘’()[]{}<>@#%&$*+=?!|^_~aA1é²½①٣ßİﬁ中\u0301\u200b\u00ad\xa0\u2028\x0c\x1b\x85\ufeff",
    *("A. ", "A.", "A.-", "A, ", "Ab ", "Ab, ", "Ab, A., ", "A. Ab§, ", "Ab§, A. and ", "Ab§ ", "w§ ", "§ ", "§, "),
    *(" and ", "and", " et al. ", "van ", "Jr., ", "de ", "In ", "(ed.) ", "pp. 1-2, ", "1999 ", "(1999) "),
    *("a@b.org ", "a§@b.org, ", "http://a.org/", "10.1000/", "+1 555 010§ ", "\n\n", "[§] ", "\n§. ", "\r", ", ", ". "),
    *("University of A§, ", "Tel: ", "()", "{}", "\\'", "\\emph{", "\\\\", "$^", "&amp;", "&#0;", "&#xd800;"),
    *("<i>", "</i>", "<p>a§", "<b>a</b>", "<br>", "<li>a§: §", "<tr><td>a§<td>§ mm"),
    *("9" * 30, "9" * 5000, "-1", "0", "1e999", "NaN", "null", "true", "[]", '""', "\0"),
    *("§\n", "1-", "1.", "<svg>", "<!--", "😀", "\\ud800", "<a href=a§>a"),
]  # fmt: skip
VALUES = [None, True, 0, -1, 1.5, 2**31, 2**63, 10**400, float("inf"), float("nan"), "", " ", "a", "²", "\ud800"]
VALUES += [[], [[]], [None], [1], [""], ["a", "a"], [[1, 2, 3, 4]], [{}], {}, {"": None}, {"a": {}}]


def mutated(data, rng):
    text = data.decode("utf-8", "surrogateescape")
    for _ in range(rng.choice((1, 1, 2, 3, 8))):
        text = (rng.random() < 0.6 and _as_json(text, rng)) or _edited(text, rng)
    return text.encode("utf-8", "surrogateescape")


def _edited(text, rng):
    tokens = TOKEN.findall(text) or [""]
    start, other = rng.randrange(len(tokens)), rng.randrange(len(tokens))
    end = start + rng.choice((0, 0, 1, 1, 1, 2, 5, 30))
    options = ["", rng.choice(PIECES), rng.choice(PIECES) * rng.choice((1, 2, 3)), tokens[other]]
    options += ["".join(tokens[other : other + rng.randrange(20)]), "".join(tokens[start:end]).swapcase()]
    chance = rng.random()
    if chance < 0.02:
        return "".join(tokens[:start])
    tokens[start:end] = [rng.choice("([{<") * 1200 if chance < 0.04 else rng.choice(options)]
    return "".join(tokens)


def _as_json(text, rng):
    """The text with one value changed in it or in one of its lines, if that is JSON."""
    for parts in [text], text.split("\n"):
        at = rng.randrange(len(parts))
        try:
            parts[at] = json.dumps(changed_value(json.loads(parts[at]), rng))
            return "\n".join(parts)
        except (ValueError, RecursionError):
            continue
    return None


def changed_value(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.93:
        value = value.copy()
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.1:
            del value[key]
        else:
            value[key] = changed_value(value[key], rng)
        return value
    if isinstance(value, str) and rng.random() < 0.7:
        return _as_json(value, rng) or _edited(value, rng)
    return rng.choice([*VALUES, [value], {"literal": value}])


def changed_array(array, rng):
    flat = array.ravel().copy()
    match rng.randrange(6):
        case 0:
            return array[..., : rng.randrange(array.shape[-1] + 1)] if array.ndim else flat
        case 1:
            return rng.choice([flat, array[None], array.T, array.astype(rng.choice("?bBHiIqfd")), flat[:1].sum()])
        case 2:
            return flat[::-1].reshape(array.shape)
    floats = array.dtype.kind == "f"
    edges = [0, 1e24, -1e24, 3e38, 1e4, -200, np.inf, np.nan] if floats else [0, 1, 40, 200, -1, -2]
    if flat.size:
        flat[rng.randrange(flat.size) :: rng.choice((1, 2, 7, flat.size))] = np.array(rng.choice(edges)).astype(
            flat.dtype
        )
    return flat.reshape(array.shape)


def stretched(data, rng):
    """(head, unit, tail): the sample cut at one place, and a piece of it or of `PIECES` to repeat there."""
    tokens = TOKEN.findall(data.decode())
    start = rng.randrange(len(tokens) + 1)
    own = tokens[start : start + rng.choice((1, 1, 2, 3, 4, 6, 9, 15, 30, 100))]
    if rng.random() < 0.5:
        own = [token + "§" if token.isalnum() and rng.random() < 0.5 else token for token in own]
    unit = rng.choice(["".join(own), "".join(own), rng.choice(PIECES), rng.choice(PIECES) + rng.choice(PIECES)])
    return "".join(tokens[:start]), unit or " ", "".join(tokens[start:])


def repeated(head, unit, tail, length):
    count = length // len(unit.replace("§", "aaaa")) + 1
    if "§" not in unit:
        return (head + unit * count + tail).encode()
    marks = (f"{number:04}" for number in range(count))
    if re.search(r"[^\W\d]§", unit):
        marks = (mark.translate(str.maketrans("0123456789", "aeioubdlmn")) for mark in marks)
    return (head + "".join(unit.replace("§", mark) for mark in marks) + tail).encode()
