"""Writes authors, editors and others who had a part in a work, with their addresses and affiliations."""

from ecrf.formats.items import Name, as_text, name_parts
from ecrf.formats.writers.tei.elements import escape, list_items, render_note
from ecrf.text.names import is_organisation

_NOTED_DETAILS = ("phone", "fax", "url", "degree")  # Clients would take an author's <ptr> for the work's.


def render_people(role: str, names: object, *, raw_affiliations: bool = False) -> str:
    """Write a line for each name. Clients count every <editor> as one, so a translator, say, gets a <respStmt>."""
    lines = ""
    for name in names if isinstance(names, list) else [names]:
        if not isinstance(name, dict):
            name = {"literal": as_text(name)}
        if role not in ("author", "editor"):
            lines += f"    <respStmt><resp>{role}</resp> {_render_agent(name)}</respStmt>\n"
        elif len(name) == 2 and "family" in name and "given" in name:  # as nearly all are
            lines += f"    <{role}>{_render_person(name['family'], name['given'])}</{role}>\n"
        else:
            lines += f"    <{role}>{_render_name(name)}{_render_details(name, raw_affiliations)}</{role}>\n"
    return lines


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
    if "literal" in name:
        # Clients drop an author who has no surname, so an organisation is given one too.
        literal = as_text(name["literal"])
        return _render_person(literal, "") + f" <orgName>{escape(literal)}</orgName>" * is_organisation(literal)
    family, given, suffix = name_parts({**name, "dropping-particle": ""})
    return _render_person(family, given, as_text(name.get("dropping-particle")), suffix)


def _render_person(family: object, given: object, particle: str = "", suffix: str = "") -> str:
    first, _, middle = escape(given).partition(" ")
    before = f'<forename type="first">{first}</forename> ' if first else ""
    if middle:
        before += f'<forename type="middle">{middle}</forename> '
    if particle:
        before += f"<nameLink>{escape(particle)}</nameLink> "
    after = suffix and f" <genName>{escape(suffix)}</genName>"
    return f"<persName>{before}<surname>{escape(family)}</surname>{after}</persName>"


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
