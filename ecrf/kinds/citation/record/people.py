"""Reads the role words around a list of names, and the ditto marks that stand for the previous reference's names."""

import re

from ecrf.text.composing import compose
from ecrf.text.names import Name, is_cut_short, split_by_model, split_plain_list, split_rated_names
from ecrf.text.patterns import lazy

# Words that may stand before or after the names, by CSL role. Those that are also names ("Ed", "Dir") need their stop.
_ROLE_WORDS = {
    "editor": r"(?:[Ee]dited|[EÉeé]d\.?|[Cc]ompiled|[Cc]omp\.|[Rr]evised)(?: and \w+)? by|[Ee]ditors?|EDITORS?|"
    r"[Ee]ditor[ea]s|[EÉeé]ds|[eé]d|[EÉ]d(?=[.)])|(?<=\., )Ed$|(?<=\()EDS?|[Ee]dd|[Éé]diteurs?|[Hh]erausgeber|"
    r"(?:[Hh]rsg|[Hh]gg?|[Hh]erausgegeben)(?:\.? v(?:on|\.))?|[Aa]\.? c(?:ura|\.) di|[Éé]dité par|[Ee]ditado por|"
    r"(?:[Ss]ous la )?dir(?:ection|\.)? de|dirs?|(?:[Oo]rgs?|[Cc]oords?|[Cc]omps?|[Rr]ed|Dir)(?=[.)])|"
    r"(?:[Oo]rg|[Cc]oord|comp)s?$|(?:[Oo]rganiza|[Cc]oord[ei]na|[Cc]ompila)dor(?:es|as?)?|curr?(?=\.\)|\))|"
    r"(?:[Пп]од (?:общ\. )?|[Оо]тв\. )?[Рр]ед(?:акцией)?",
    "translator": r"(?:[Tt]ranslated|[Tt]ransl?\.?|[Tt]r\.)(?: from(?: the)? \w+| and \w+)? by|[Tt]ranslators?|"
    r"[Tt]ransl?|[Tt]r(?=[.)])|[ÜüU]bers(?:etzt|etzung)?(?:\.? v(?:on|\.))?|[Пп]ер(?=\.)(?:\. с \w+)?|"
    r"[Tt]rad(?:uit|uction|ucción|ução|uzione|ucido|(?=\.| fr))(?:\.? (?:fr|it)\.?)?(?:\.? (?:par|de|di|por))?",
    "director": r"[Dd]irected by|(?:Writer/)?Directors?",
    "producer": r"[Pp]roduced by|(?:Executive )?Producers?",
}
_ROLE = lazy(
    r"(?<![\w'’-])(?:" + "|".join(f"(?P<{role}>{words})" for role, words in _ROLE_WORDS.items()) + r")(?![\w'’-])[.:]*"
)
# Guards the search for _ROLE, every match of which holds one of these. It is seven times as fast, since it starts with
# one class of characters; without it, building a record takes a tenth longer. A new role word must match here too.
_MAYBE_ROLE = lazy(
    r"[(EÉeéHhTtDdCcOoRrPpÜüUAaРрПп](?<![a-zA-Z][a-zA-Z])(?:(?<=[(РрПп])|[dD](?![a-ce-hj-rt-z])|rsg|g\b|gg|erausg|"
    r"r(?:ans|ad|[.)]|g|oduce)|\. by|ir|bers|o(?:or|mp)|ur|e(?:d\b|vised)|\.? c)"
)
_MAX_ROLE_LEAD = 12  # characters of a role before its first sign, as in "Executive Producer"
_EDITED_AND_TRANSLATED = lazy(r"(?i)\b(?:ed\w*+\.? (?:and|&) tr|tr\w*+\.? (?:and|&) ed)")
# Chinese and Japanese put the role straight after the last name. Group 1 is an editor, and group 2 a translator.
_UNSPACED_ROLE = lazy(r"[（(]?(?:(主编|主編|編著|编著|編|编)|(監訳|訳|译|譯)|著)）?$")
# The roles in a patent. The words are set off by punctuation, unlike that of "Young Inventors Club".
_INVENTORS = lazy(r"(?:^|(?<=[,.] )|\(|(?<=[A-Z] )(?=i))[Ii]nventor(?:e?s|\(s\))?(?:[):;,./]++|$| (?=and ))(?:and )?")
_ASSIGNEE = lazy(r"\(?\b(?:[Aa]ssignee|[Aa]pplicant)s?(?:[):;,.]++|$)")
# "In" or "by" before the names. "En" and "Em" are also given names, so they count only before a colon or initials.
_LEAD_IN = lazy(r"(?:[Ii]n|IN|[Dd]ans|[Ee][nm](?=:| [A-Z]\.| \w+, [A-Z]\.)|[Bb]y)\b(?![-'’])[: ]+")
# A row of dashes, "idem" or "ibid." in several languages, after any bullet and citation number.
_DITTO = lazy(
    r"[\s•*·▪◦]*+(?:[\[(]\w{1,12}[\])]\.?|\d{1,4}[.)]?)?\s*+"
    r"(?:(?P<dashes>[-_‐‑‒–—―−─⸺⸻](?: ?[-_‐‑‒–—―−─⸺⸻])*+)|"
    r"(?i:(?P<ibid>ibid(?:em)?|ebd|ebenda|там же)|idem|eadem|(?:id|ead|dies)(?=\.)|ders|она? же)\b|同上)"
)
_NO_DITTO_STARTS = frozenset("ABCFGHJKLMNOPQRSTUVWXYZ")  # These spare most texts the pattern.


def read_people(value: str, role: str) -> tuple[tuple[str, ...], list[Name], float, bool]:
    """Return a list's CSL roles, its names, the probability that those are right, and whether it has "et al.".

    The role is `role`, unless the list's words name another.
    """
    if lead_in := _LEAD_IN.match(value):
        value = value[lead_in.end() :]
    if role == "editor":
        value = value.removesuffix(", Ed")  # among authors, this is a given name
    roles: tuple[str, ...] = (role,)
    if names := split_plain_list(value):  # most lists; one with a role word is not plain
        return roles, names, 1.0, " et al" in value
    is_cut = is_cut_short(value)
    if cue := _search_role(value, 0):
        has_both = "tr" in value.lower() and _EDITED_AND_TRANSLATED.search(value)
        roles = ("editor", "translator") if has_both else (cue.lastgroup or role,)
        value = (
            _ROLE.sub(",", value) if _search_role(value, cue.end()) else f"{value[: cue.start()]},{value[cue.end() :]}"
        )
        value = value.replace("(,)", ",").strip(" ,")
    elif not value.isascii() and max(value[-2:]) > "\u3040" and (cue := _UNSPACED_ROLE.search(value, 2)):
        roles = ("editor" if cue[1] else "translator" if cue[2] else role,)
        value = value[: cue.start()]
    else:
        return roles, *split_by_model(compose(value)), is_cut
    return roles, *split_rated_names(value), is_cut


def _search_role(value: str, start: int) -> re.Match[str] | None:
    sign = _MAYBE_ROLE.search(value, start)
    return sign and _ROLE.search(value, max(start, sign.start() - _MAX_ROLE_LEAD))


def split_off_assignee(value: str, following: str, has_inventors: bool) -> tuple[str, str]:
    """Part a patent's "Oake C, inventors; Fen Ltd, assignee" into its inventors' names and what it says of its owner.

    `following` is the text after the field, which may have the last role word. `has_inventors` says that an earlier
    field named them. Where none is named, the owner stands as the author.
    """
    if cue := _ASSIGNEE.match(following.lstrip(" .,")):
        value = f"{value.rstrip(' ,')}, {cue[0].strip('():;,.')}"
    if cue := _INVENTORS.search(value, 1):
        owner = value[cue.end() :].strip(" .,;")
        return value[: cue.start()].rstrip(" ,"), "" if _ASSIGNEE.fullmatch(owner) else owner
    value = _INVENTORS.sub("", value).lstrip()
    if not (cue := _ASSIGNEE.search(value)):
        return value, ""
    inventors = (
        value[: cue.start()].rstrip(" ;").rpartition(";")[0] if value[cue.end() - 1] != ":" else value[: cue.start()]
    )
    if inventors or has_inventors:
        return inventors, value[len(inventors) :].strip(" .,;")
    return _ASSIGNEE.sub("", value).strip(" ,"), ""


def strip_assignee_word(value: str) -> str:
    """Return the name in "Fen Ltd, assignee"."""
    return _ASSIGNEE.sub("", value).strip(" ,") or value


def find_leading_role(text: str) -> str | None:
    """Return the role that a text's first words name, as ", editors" does after "Ennis BT"."""
    cue = _ROLE.match(text.lstrip(" .,(["))
    return cue.lastgroup if cue else None


def find_trailing_role(text: str) -> str | None:
    """Return the role that a text's last words name, as "a cura di" does before "L. Ferro"."""
    text = text.rstrip(" :")
    return next((cue.lastgroup for cue in _ROLE.finditer(text) if cue.end() == len(text)), None)


def find_ditto(text: str) -> tuple[int, bool] | None:
    """Return where a leading ditto mark ends and whether it is "ibid.", which stands for the whole work; or None."""
    if text[:1] in _NO_DITTO_STARTS or not (match := _DITTO.match(text)):
        return None
    dashes, end = match["dashes"], match.end()
    # A single short dash is a bullet, unless punctuation or a year follows it directly.
    if dashes and len(dashes) == 1 and dashes in "-‐‑−–" and text[end : end + 3].lstrip()[:1] not in tuple(".,:(12"):
        return None
    return end, bool(match["ibid"])
