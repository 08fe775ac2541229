from random import Random

from ecrf.datatypes import Span
from ecrf.kinds.citation.record import build
from ecrf.kinds.citation.record._plain_fields import store_plain_fields
from ecrf.kinds.citation.record.draft import Draft

LEAD_INS = ("vol. ", "Vol. ", "v. ", "volume ", "Volume ", "no. ", "No. ", "n°", "n° ", "pp. ", "pp ", "p. ", "pages ")
LEAD_INS += ("vol.", "Vol.", "v.", "no.", "No.", "Pp. ", "pp.", "P. ", "p.")
RANGES = [f"12{dash}40" for dash in ("-", "–", "—", "--", " - ", " – ", " -", "- ", " –", "– ", " ", ", ", "/")]
NUMBERS = [
    *("0042a", "2100a", "1999A"),
    *("12", "1999", "0042", "１２", "12-", "-4", "May", "1999a", "12 p", "page 12", "S. 12", "vol.", *RANGES) * 2,
    *(lead_in + number for lead_in in LEAD_INS for number in ("12", "12–40")),
]
WORDS = [
    *("S.l", "N.p", "O. O", "Z.p", "Sine loco", "Sans lieu", "Sin lugar", "Ohne Ort", "No place", "Place unknown"),
    *("Publisher unknown", "CrossRef", "ARXIV preprint", "Preprint"),
    *("Peat", "Fen Soc", "J. Fen Soc", "Peat and fens", "Торф", "Pe- at", "Pe´at", " Peat", "Peat)", "the U.S", "C"),
    *("Peat, 2nd ed", "Peat, third edition", "Peat, 2. Aufl", "Peat (Version 2.1)", "Peat”, a “fen", 'A "fen', "„Torf"),
    *("In Peat", "In vitro", "of Peat", "En Turba", "dans Tourbe", "В кн. Торф", "arXiv", "Peat 10.5555/a1", "Fen Inc"),
]
NAMES = [
    *("Oake C", "Oake, C", "Oake, C. É", "C. Oake and B. Ferro", "Oake C, Ferro B et al", "Oake, Anne", "Fen Society"),
    *(
        "In Oake C",
        "By Oake C",
        "Ders, C.",
        "Idem C",
        "ID. Oake",
        "Oake C, eds",
        "Oake C, inventors",
        "Pe- at C",
        "———",
    ),
]
VALUES = {
    **dict.fromkeys(("citation-number", "date", "volume", "issue", "pages"), NUMBERS),
    **dict.fromkeys(("title", "container", "publisher", "location"), WORDS),
    **dict.fromkeys(("author", "editor"), NAMES),
}
GAPS = [
    *(
        ", ",
        ". ",
        " ",
        "., ",
        "",
        ": ",
        " (",
        "). ",
        " [",
        "? ",
        " ? ",
        "# ",
        " ¿",
        " “",
        "” ",
        ' "',
        '" ',
        " « ",
        " » ",
    ),
    *(
        ". In ",
        ". In: ",
        " in “",
        " // ",
        ". В кн. ",
        " p. ",
        " S. ",
        " (eds.) ",
        " trad. de ",
        " et al. ",
        "; assignee ",
    ),
    *(" arXiv:2101.01234 ", " ,", " .", ". В кн."),
]


def invent_reference(random):
    text, spans = random.choice(["", *GAPS]), []
    for label in random.choices([*VALUES, "author", "title", "container"], k=random.randint(1, 4)):
        value = random.choice(VALUES[label])
        spans.append(Span(label, len(text), len(text) + len(value)))
        text += value + random.choice(GAPS if random.random() < 0.6 else GAPS[:2])
    return text, spans


def store_no_field(drafts):
    fields = {}
    for draft in drafts:
        for span in draft.fields[draft.n_read : draft.n_read + 1]:
            fields.setdefault(span.label, []).append((draft, span))
            draft.n_read += 1
    return fields


def test_plain_fields_are_stored_as_their_readers_would(monkeypatch):
    def read():
        return [
            (
                draft.text,
                list(draft.record.items()),
                draft.has_in_cue,
                draft.cut_roles,
                draft.date_text,
                draft.confidence,
            )
            for draft in build.read_drafts(references)
        ]

    random = Random(0)
    references = [invent_reference(random) for _ in range(6000)]
    drafts = read()
    monkeypatch.setattr(build, "store_plain_fields", store_no_field)
    assert [pair for pair in zip(drafts, read(), strict=True) if pair[0] != pair[1]] == []


def test_an_ordinary_article_needs_no_reader(labelled):
    marked = "{author Oake C, Ferro B}. {title Peat}. {container J. Fen. Soc}. {date 1999};{volume 4}:{pages 12–40}."
    draft = Draft(*labelled(marked))
    assert store_plain_fields([draft]) == {}
    assert (draft.record["container-title"], draft.record["page"]) == ("J. Fen. Soc.", "12-40")


def test_a_span_outside_its_text_is_left_to_its_reader():
    drafts = [Draft("12", [Span("volume", *extent)]) for extent in ((1, 3), (-1, 2), (1, 1))]
    assert len(store_plain_fields(drafts)["volume"]) == 3
