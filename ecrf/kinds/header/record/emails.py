"""Reads e-mail addresses as papers print them.

They may be grouped ("{ann,bo}@host" with any brackets or none, "ann@{cs,ee}.host"), disguised ("ann [at] host") or
broken over lines.
"""

import re

from ecrf.kinds.header.record.page import MASK, SYMBOLS
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend_characters

_CUE = lazy(r"(?i)\b(?:e-?\s?mails?|electronic)(?: address(?:es)?| id)?\s?[:：]|mailto:")
_AT = lazy(r"(?i)(?:(?<!\s)\s++)?(?:[\[({<]\s?(?:at|@)\s?[\])}>]|[@＠])\s*")
_DOT = lazy(r"(?i) ?[\[({<] ?dot ?[\])}>] ?| dot ")
_BRACKETED_NAME = lazy(r"\([^()@]*\)(?!\s?[@.]\s?[a-z\d])")  # "(J. Lee)", but not the group of "(ann, bo)@host"
_GAP_IN_ADDRESS = lazy(r"(?<=[._-])\s+(?=[a-z\d])|(?<=\w)\s+(?=[._-]\w)|(?<=\w) \. (?=\w)")
_HYPHENATED = lazy(r"\b(\w++)-[^\S\n]*+\n\s*+(\w+)")
_GROUP = lazy(r"[{\[(<⟨]([^{}\[\]()<>⟨⟩]*)[}\])>⟩]")
_ENCLOSED = lazy(r"\{([^{}@]*+@[^{}]*)\}(?![\w@]|\.\w)")  # brackets round whole addresses
_TEX_BRACES = lazy(r"\s*f ?([^@{},]+,[^@{}]+)g@")  # TeX's symbol font has its braces where others have f and g
_ITEM = lazy(r"(?:[\w.+%'@-]|\{[^{}]*\})+")
_SEPARATOR = lazy(r"[,;|/\s]+")
_ADDRESS = lazy(r"[\w+%][\w.+%'-]*@(?:[\w-]+\.)+[A-Za-z]{2,}")
_COMPLETE_HOST = lazy(r"@(?:[\w-]+\.)+(?:com|org|net|gov|edu|(?!ac|co|cs|ee)[a-z]{2})\.?$")
# A recipe such as "firstname.lastname@host", which gives no address.
_PLACEHOLDER = lazy(r"(?i)(?:(?:given|family|sur|fore|full|[fl])[_-]?name|name|first|last|initials?|[._-])+@")
_MAX_GROUPS = 2  # in one address: "{ann,bo}@{cs,ee}.host" is as far as papers go


def read_emails(text: str, *, words: frozenset[str] = frozenset()) -> list[str]:
    """Return the addresses in a text. `words` are the folded words of the authors' names.

    They settle whether a hyphen at a line's end belongs to a name, and whether an "f" is a letter or TeX's brace.
    """
    text = re.sub(f"[{MASK}{SYMBOLS}]", "", _CUE.sub(" ", mend_characters(text)))
    text = _HYPHENATED.sub(lambda m: m[1] + m[2] if (m[1] + m[2]).lower() in words else m[0], text)
    text = _DOT.sub(".", _AT.sub("@", text))
    if "@" not in text:
        text = re.sub(r"(?i)\sat\s", "@", text)
    if tex := _TEX_BRACES.match(text):
        first, *_, last = _SEPARATOR.split(tex[0].strip().removesuffix("@"))
        if not any(first.startswith(word) or last.endswith(word) for word in words if len(word) > 1):
            text = "{" + tex[1] + "}@" + text[tex.end() :]
    text = _GROUP.sub(_rewrite_group, _BRACKETED_NAME.sub(",", text))
    text = _ENCLOSED.sub(r"\1", text)
    text = re.sub(r"\band\b(?![.@_-])", ",", _close_gaps(text))
    addresses: list[str] = []
    local_parts: list[str] = []  # "ann" and "bo" of "ann, bo, cy@host"
    for match in _ITEM.finditer(text):
        item = match[0].strip(".'")
        if "@" not in item:
            is_listed = text[match.end() : match.end() + 2].lstrip()[:1] in (",", "|", "/", ";", "}")
            local_parts = [*local_parts, item] if is_listed and item.islower() else []
            continue
        local, _, host = item.rpartition("@")
        for address in [*(f"{name}@{host}" for name in local_parts), *([item] if local else [])]:
            addresses += _expand_groups(address)
        local_parts = []
    matches = (_ADDRESS.match(address) for address in addresses)
    return [match[0] for match in matches if match and not _PLACEHOLDER.match(match[0])]


def _rewrite_group(match: re.Match[str]) -> str:
    """Write a bracketed list in the one form "{ann,bo}"."""
    inside = re.sub(r"\band\b", ",", _GAP_IN_ADDRESS.sub("", match[1]))
    return "{" + ",".join(filter(None, _SEPARATOR.split(inside))) + "}"


def _close_gaps(text: str) -> str:
    """Remove the white space inside addresses, but not that between a complete address and the next."""

    def close(match: re.Match[str]) -> str:
        host = _COMPLETE_HOST.search(text, max(match.start() - 100, 0), match.start())
        following = text[match.end() : match.end() + 100].split()[0]
        return match[0] if host and ("@" in following or (host[0][-1] == "." and len(following) > 4)) else ""

    text = _GAP_IN_ADDRESS.sub(close, text)
    text = re.sub(r"\}@?(?=@)", "}", text) if "{" in text else text.replace("}@", "@")
    # A host cut short in the middle of a word: "ann@cs.exam\nple.org"
    return re.sub(r"@[\w.-]++(?=\n[a-z][\w-]*+\.[\w.]++(?![@-]))\n", lambda m: m[0][:-1], text)


def _expand_groups(item: str) -> list[str]:
    """Turn "{ann,bo}@host" into one address for each member."""
    items = [item]
    for _ in range(min(item.count("{"), _MAX_GROUPS)):
        items = [
            item[: group.start()] + member + item[group.end() :]
            for item in items[:100]
            if (group := _GROUP.search(item))
            for member in group[1].split(",")
        ]
    return items
