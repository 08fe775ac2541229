"""Writes authors, editors and others who had a part in a work, with their addresses and affiliations."""

from functools import lru_cache

from ecrf.formats.items import Name, name_parts
from ecrf.formats.writers.tei.elements import escape, list_items, render_note
from ecrf.text.names import is_organisation

_MAX_INITIALS = 12  # characters of given names that are short enough to recur, and so are cached
_NOTED_DETAILS = ("phone", "fax", "url", "degree")  # Clients would take an author's <ptr> for the work's.


def render_people(role: str, names: list[Name], *, raw_affiliations: bool = False) -> str:
    """Write a line for each name. Clients count every <editor> as one, so a translator, say, gets a <respStmt>."""
    if role not in ("author", "editor"):
        return "".join(f"    <respStmt><resp>{role}</resp> {_render_agent(name)}</respStmt>\n" for name in names)
    lines = []
    for name in names:
        if len(name) == 2 and (family := name.get("family")) and (given := name.get("given")):  # as nearly all are
            before = _render_initials(given) if len(given) <= _MAX_INITIALS else _render_forenames(given)
            surname = family if family.isalpha() else escape(family)
            lines.append(f"    <{role}><persName>{before}<surname>{surname}</surname></persName></{role}>\n")
        else:
            lines.append(f"    <{role}>{_render_name(name)}{_render_details(name, raw_affiliations)}</{role}>\n")
    return "".join(lines)


def render_affiliation(text: str, addresses: list[str], *, raw: bool = False) -> str:
    """Write an affiliation, whose text stays whole. If it ends in one of `addresses`, that part is marked as such."""
    address = max((each for each in addresses if text.endswith(f" {each}")), key=len, default="")
    start = text.removesuffix(address)
    name = start.rstrip(",; ") if address else start
    note = render_note("raw_affiliation", escape(text)) if raw else ""
    rest = address and start[len(name) :] + _render_address(address)
    return f'<affiliation>{note}<orgName type="institution">{escape(name)}</orgName>{rest}</affiliation>'


def _render_agent(name: Name) -> str:
    # Clients would take an <orgName> here for the institution of a thesis.
    return f"<name>{escape(name['literal'])}</name>" if "literal" in name else _render_name(name)


def _render_name(name: Name) -> str:
    """Write a name. Clients drop an author who has no surname, so an organisation is given one too."""
    family, given, suffix = name_parts(name)
    after = suffix and f" <genName>{escape(suffix)}</genName>"
    person = f"<persName>{_render_forenames(given)}<surname>{escape(family)}</surname>{after}</persName>"
    return f"{person} <orgName>{escape(family)}</orgName>" if "literal" in name and is_organisation(family) else person


def _render_forenames(given: str) -> str:
    """Write the first given name, and all the others as one, since clients read a single middle name."""
    first, _, middle = escape(given).partition(" ")
    middle = middle and f'<forename type="middle">{middle}</forename> '
    return (first and f'<forename type="first">{first}</forename> ') + middle


_render_initials = lru_cache(maxsize=4096)(_render_forenames)


def _render_details(name: Name, raw_affiliations: bool) -> str:
    """Write what a paper's header tells of an author, each detail on a line of its own."""
    if len(name) == 1:
        return ""
    affiliations, addresses = list_items(name.get("affiliation")), list_items(name.get("address"))
    details = [
        *(f"<email>{escape(email)}</email>" for email in list_items(name.get("email"))),
        *(f'<idno type="ORCID">{escape(orcid)}</idno>' for orcid in list_items(name.get("orcid"))),
        *(render_affiliation(text, addresses, raw=raw_affiliations) for text in affiliations),
        *(_render_address(each) for each in addresses if not any(text.endswith(f" {each}") for text in affiliations)),
        *(render_note(key, escape(text)) for key in _NOTED_DETAILS for text in list_items(name.get(key))),
    ]
    return "".join(f"\n      {detail}" for detail in details)


def _render_address(text: str) -> str:
    return f"<address><addrLine>{escape(text)}</addrLine></address>"
