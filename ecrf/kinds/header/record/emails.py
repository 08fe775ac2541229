"""E-mail addresses as papers print them: grouped, disguised, or broken over lines."""

import re

from ecrf.kinds.header.record.page import BLANK, SYMBOLS
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend_characters

_CUE = lazy(r"(?i)\b(?:e-?\s?mails?|electronic)(?: address(?:es)?| id)?\s?[:：]|mailto:")
_AT = lazy(r"(?i)(?:(?<!\s)\s++)?(?:[\[({<]\s?(?:at|@)\s?[\])}>]|[@＠])\s*")
_DOT = lazy(r"(?i) ?[\[({<] ?dot ?[\])}>] ?| dot ")
_OWNER = lazy(r"\([^()@]*\)(?!\s?[@.]\s?[a-z\d])")  # "(J. Lee)", but not the group of "(ann, bo)@host"
_BROKEN = lazy(r"(?<=[._-])\s+(?=[a-z\d])|(?<=\w)\s+(?=[._-]\w)|(?<=\w) \. (?=\w)")
_HYPHENATED = lazy(r"\b(\w++)-[^\S\n]*+\n\s*+(\w+)")
_GROUP = lazy(r"[{\[(<⟨]([^{}\[\]()<>⟨⟩]*)[}\])>⟩]")
_ENCLOSED = lazy(r"\{([^{}@]*+@[^{}]*)\}(?![\w@]|\.\w)")  # brackets round whole addresses
_TEX_BRACES = lazy(r"\s*f ?([^@{},]+,[^@{}]+)g@")  # TeX's symbol font has its braces where others have f and g
_ITEM = lazy(r"(?:[\w.+%'@-]|\{[^{}]*\})+")
_SEPARATOR = lazy(r"[,;|/\s]+")
_ADDRESS = lazy(r"[\w+%][\w.+%'-]*@(?:[\w-]+\.)+[A-Za-z]{2,}")
_COMPLETE = lazy(r"@(?:[\w-]+\.)+(?:com|org|net|gov|edu|(?!ac|co|cs|ee)[a-z]{2})\.?$")
_PATTERN = lazy(r"(?i)(?:(?:given|family|sur|fore|full|[fl])[_-]?name|name|first|last|initials?|[._-])+@")
_MOST_GROUPS = 2  # in one address: "{ann,bo}@{cs,ee}.host" is as far as papers go


def read_emails(text: str, *, words: frozenset[str] = frozenset()) -> list[str]:
    """The addresses of a stretch. `words`, those of the authors' names, settle what a hyphen or an "f" is."""
    text = re.sub(f"[{BLANK}{SYMBOLS}]", "", _CUE.sub(" ", mend_characters(text)))
    text = _HYPHENATED.sub(lambda m: m[1] + m[2] if (m[1] + m[2]).lower() in words else m[0], text)
    text = _DOT.sub(".", _AT.sub("@", text))
    if "@" not in text:
        text = re.sub(r"(?i)\sat\s", "@", text)
    if tex := _TEX_BRACES.match(text):
        first, *_, last = _SEPARATOR.split(tex[0].strip().removesuffix("@"))
        if not any(first.startswith(word) or last.endswith(word) for word in words if len(word) > 1):
            text = "{" + tex[1] + "}@" + text[tex.end() :]
    text = _GROUP.sub(_as_braces, _OWNER.sub(",", text))
    text = _ENCLOSED.sub(r"\1", text)
    text = re.sub(r"\band\b(?![.@_-])", ",", _mended(text))
    addresses: list[str] = []
    waiting: list[str] = []  # "ann" and "bo" of "ann, bo, cy@host"
    for match in _ITEM.finditer(text):
        item = match[0].strip(".'")
        if "@" not in item:
            listed = text[match.end() : match.end() + 2].lstrip()[:1] in (",", "|", "/", ";", "}")
            waiting = [*waiting, item] if listed and item.islower() else []
            continue
        local, _, host = item.rpartition("@")
        for address in [*(f"{name}@{host}" for name in waiting), *([item] if local else [])]:
            addresses += _expanded(address)
        waiting = []
    found = (_ADDRESS.match(address) for address in addresses)
    return [match[0] for match in found if match and not _PATTERN.match(match[0])]


def _as_braces(match: re.Match[str]) -> str:
    inside = re.sub(r"\band\b", ",", _BROKEN.sub("", match[1]))
    return "{" + ",".join(filter(None, _SEPARATOR.split(inside))) + "}"


def _mended(text: str) -> str:
    """Close the gaps inside addresses, but not those between a whole address and the next."""

    def close(match: re.Match[str]) -> str:
        whole = _COMPLETE.search(text, max(match.start() - 100, 0), match.start())
        following = text[match.end() : match.end() + 100].split()[0]
        return match[0] if whole and ("@" in following or (whole[0][-1] == "." and len(following) > 4)) else ""

    text = _BROKEN.sub(close, text)
    text = re.sub(r"\}@?(?=@)", "}", text) if "{" in text else text.replace("}@", "@")
    # A host cut short in the middle of a word: "ann@cs.exam\nple.org"
    return re.sub(r"@[\w.-]++(?=\n[a-z][\w-]*+\.[\w.]++(?![@-]))\n", lambda m: m[0][:-1], text)


def _expanded(item: str) -> list[str]:
    items = [item]
    for _ in range(min(item.count("{"), _MOST_GROUPS)):
        items = [
            item[: group.start()] + member + item[group.end() :]
            for item in items[:100]
            if (group := _GROUP.search(item))
            for member in group[1].split(",")
        ]
    return items
