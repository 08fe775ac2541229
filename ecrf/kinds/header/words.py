"""The tokeniser of headers, their cue words, and the templates of one element or gap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, LINK, UNSPACED
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.templates import Template
from ecrf.extraction.features.visual import body_size
from ecrf.kinds.header.languages import opens_piece, vote_languages

_CUE_WORDS = {
    "organisation": """university universite universitat universidad universidade universita universiteit universiti
        universitas universitet universitario universitaire univ institute institut instituto istituto institutes inst
        institution college hospital hopital clinic academy polytechnic politecnico ecole hochschule foundation
        corporation corp inc ltd llc gmbh company ministry council agency museum observatory cnrs inria csic eth epfl
        mit kaist google microsoft ibm deepmind facebook meta amazon nvidia intel adobe huawei labs""",
    "unit": """department departments dept departement departamento dipartimento school faculty faculdade facultad
        fakultat division laboratory laboratories laboratoire laboratorio lab center centre centro unit group section
        program programme chair graduate""",
    "subject": """science sciences engineering technology research medicine medical computer computing mathematics
        physics chemistry biology informatics statistics pharmacy health national state electrical""",
    "street": """street st road rd avenue ave drive boulevard blvd box po campus building room suite via rue strasse
        cedex""",
    "country": """usa uk us china japan germany france italy spain canada australia india brazil korea netherlands
        switzerland sweden norway denmark finland belgium austria poland portugal greece turkey iran israel egypt
        russia mexico argentina chile colombia singapore taiwan thailand malaysia indonesia pakistan bangladesh ireland
        scotland england kingdom states zealand africa nigeria kenya ethiopia arabia czech hungary romania republic
        kong vietnam america brasil""",
    "month": """january february march april may june july august september october november december jan feb mar apr
        jun jul aug sep sept oct nov dec""",
    "history": "received accepted revised published submitted available online",
    "abstract": "abstract summary synopsis resume resumen resumo zusammenfassung",
    "part": """background objective objectives purpose aim aims methods results conclusion conclusions context
        motivation""",
    "keywords": "keywords keyword key index terms",
    "classification": "ccs categories classification pacs msc jel abbreviations highlights",
    "introduction": "introduction contents",
    "contact": "correspondence corresponding correspond contact addressed reprint reprints present current",
    "email": "email emails mail",
    "phone": "tel phone telephone ph mobile",
    "fax": "fax facsimile",
    "identifier": "doi arxiv",
    "editor": "editor editors edited reviewed reviewer reviewers communicated advisor supervisor",
    "citation": "citation cite cited reference",
    "rights": """copyright license licence licensed licensee rights permission commons elsevier springer wiley
        publishing publisher press""",
    "venue": "journal proceedings conference vol volume issn isbn pp workshop symposium transactions preprint issue",
    "genre": "article original review paper report communication letter access editorial",
    "thanks": "supported funded funding grant contributed equally equal contribution interests",
    "degree": "phd md msc bsc mph dds mbbs dr prof professor member fellow student thesis dissertation degree doctor",
    "and": "and",
    "particle": "van von de der den del della di da dos du la le ten ter jr bin al",
    "function": "of the for on a an to with from by at as in is are we this that",
}
CUES = shared.CueTable(_CUE_WORDS)
# The words around titles and names, in many languages. Many are in a class of CUES too, which must not change.
_BYLINE_WORDS = {
    "by": "by von par por di door av af przez oleh",
    "and": "and und et en och og ve dan sowie oraz и",
    "and_or_particle": "y e i",  # "Ann Oake y Bo Lind", but "Ortega y Gasset"
    "particle": "van de der den del della da das do dos du la",
    "honorific": """prof professor profa dr dra dres doc dott ssa pr pd priv doz dipl ing mag med rer nat pol phil jur
        habil hab inz mgr ir drs lic mtro yrd ogr uyesi gor uzm assoc mr mrs ms mme""",
    "kin": "jr junior filho neto sobrinho",
    "title": "title titel titre titulo titolo",
    "short": "running short count",  # "Running title", "Word count"
    "author": "author authors autor autoren autorin autores auteur auteurs autori verfasser vorgelegt",
    "abstract": """abstract resume resumen resumo zusammenfassung kurzfassung riassunto samenvatting oz ozet abstrak
        streszczenie sammanfattning аннотация 초록 요약""",
    "keywords": """schlusselworter schlagworter mots cles palabras clave palavras chave parole chiave trefwoorden
        anahtar kelimeler kluczowe nyckelord ключевые 주제어""",
    "section": """einleitung introduccion introducao introduzione inleiding giris wstep inledning введение 서론 contents
        inhalt inhaltsverzeichnis sommaire indice sumario""",
    "organisation": """universitesi fakultesi bolumu uniwersytet wydział lehrstuhl fachbereich klinik klinikum abteilung
        fachhochschule faculte facolta faculteit hogeschool escola escuela fundacao университет институт""",
}
_BYLINE_CUES = shared.CueTable(_BYLINE_WORDS)

# A header's own forms, beyond the shared ones. PROSE is a line of running text.
EMAIL, SYMBOL, PROSE, DOI = range(shared.FIRST_EXTRA_FORM, shared.FIRST_EXTRA_FORM + 4)

SYMBOLS = "*∗⋆★☆†‡§¶‖#✉⁎♠♣♡♢♦◇⋄♯♭♮"  # footnote marks
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER_SPACED = re.compile(r"(?:[A-Za-z] ){6,30}[A-Za-z]\b")  # a heading such as "a b s t r a c t"
# An element of ordinary text. The fourth branch is a footnote letter that is fused to a line's start: "aDepartment".
_WORD = re.compile(
    rf"{LINK}|{_LETTER_SPACED.pattern}|\d+|(?<![^\n])[a-h](?=[A-Z][a-z]{{3}})|(?:{LETTER}+(?:['’](?=\w\w))?)++"
    rf"|[{UNSPACED}©]|([{SYMBOLS}])\1*|[{_RAISED_DIGITS}]+"
)
# An element of a superscript.
_RAISED_MARK = re.compile(r"\d+|[^\W\d]+|([^\w\s,;.()\[\]–-])\1*")
_LOCAL_PART = r"[\w.+'-]{1,64}"
# What precedes the "@": a bracketed list of local parts, or one local part, which may be broken over two lines.
_BEFORE_AT = re.compile(
    rf"(?:[{{\[(][\w\s.,;|+'-]{{1,400}}[}}\])]\s?|(?<![\w.+'-]){_LOCAL_PART}(?:(?<=[._-])\n{_LOCAL_PART})? ?)\Z"
)
_EARLIER_NAMES = re.compile(r"(?:(?<![^\n])|(?<=: ))(?:[a-z][a-z\d._-]{1,30}, ?)+\Z")  # "ann, bo, cy@host"
_HOST = re.compile(r"@\s?[\w-]{1,64}(?:(?:\.|\.\n(?=[a-z]+\b(?![ @][a-z]))|\n\.|(?<=-)\n)[\w-]{1,64}){1,8}")
_LINE = re.compile(r"[^\n]+")
_LOWER_WORD = re.compile(r" [a-z]{2}")
# Signs that a line holds a field, however many of its words are in lower case.
_NOT_PROSE = re.compile(
    r"[@©]|http|www\.|10\.\d{4}|ublished|[Oo]nline:? \d|Univ|Labora"
    r"|Instit|Depart|K(?:ey|EY) ?[wW]|Index T|A(?:bstract|BSTRACT)"
)
_FIRST_TO_LAST_WORD = re.compile(r"\w(?:.*\w)?")
_FIRST_FOUR_WORDS = re.compile(r"(?:\S+ ){4}(?=\S+ \S)")
# A line in lower case within this many characters of the start may be a title, so it keeps its words for a database.
_TITLE_REACH = 250
_MAX_PROSE_SIZE = 1.15  # times the size of the body text


def tokenise_header(block: Block) -> list[str]:
    """Tokenise a header, at delimiters and wherever a superscript starts or ends.

    An e-mail address is one element. So is each line of running text, except for a paragraph's first words. No field
    starts or ends inside such lines, and they make up most of a page.
    """
    text, previous_end = block.text, 0
    pieces: list[str] = []
    for start, end in _find_elements(block):
        pieces += text[previous_end:start], text[start:end]
        previous_end = end
    return [*pieces, text[previous_end:]]


def _find_elements(block: Block) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each element."""
    text, previous_end = block.text, 0
    # Stretches that are not split into words, as (start, end, raised). A raised one is split into marks.
    stretches: list[tuple[int, int, bool]] = [(*span, False) for span in (*find_emails(text), *_find_prose(block))]
    stretches += [(run.start, run.end, True) for run in block.runs if run.raised]
    for start, end, raised in sorted(stretches):
        if start >= previous_end:
            yield from map(re.Match.span, _WORD.finditer(text, previous_end, start))
            yield from map(re.Match.span, _RAISED_MARK.finditer(text, start, end)) if raised else [(start, end)]
            previous_end = end
    yield from map(re.Match.span, _WORD.finditer(text, previous_end))


def find_emails(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each e-mail address. Several that share a host, as in "{ann, bo}@host", are one."""
    previous_end = 0
    for host in _HOST.finditer(text):
        if local_part := _BEFORE_AT.search(text, max(previous_end, host.start() - 410), host.start()):
            earlier_names = _EARLIER_NAMES.search(text, max(previous_end, local_part.start() - 200), local_part.start())
            yield (earlier_names or local_part).start(), host.end()
        previous_end = host.end()


def is_prose(line: str, follows_prose: bool = False) -> bool:
    """Whether a line is running text, judged by its words in lower case. Fewer suffice after another such line."""
    lower_words = len(_LOWER_WORD.findall(line))
    return (
        lower_words >= 4 - 2 * follows_prose
        and lower_words >= line.count(" ") * (0.3 if follows_prose else 0.6)
        and not _NOT_PROSE.search(line)
    )


def _find_prose(block: Block) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each stretch of running text that is to be one element."""
    max_size = body_size(block) * _MAX_PROSE_SIZE
    large_starts = {run.start for run in block.runs if run.look.size > max_size}
    text, follows_prose = block.text, False
    for line in _LINE.finditer(text):
        start, end = line.span()
        follows_prose = follows_prose and text[start - 2] != "\n"
        is_prose_line = start not in large_starts and is_prose(line[0], follows_prose)
        if (
            is_prose_line
            and not follows_prose
            and start > _TITLE_REACH
            and (opening := _FIRST_FOUR_WORDS.match(text, start, end))
        ):
            start = opening.end()
        if (
            is_prose_line
            and (follows_prose or start > line.start())
            and (core := _FIRST_TO_LAST_WORD.search(text, start, end))
        ):
            yield core.span()
        follows_prose = is_prose_line


def element_form(element: str) -> int:
    """Return one of the shared forms of a word, or one of a header's own."""
    if "@" in element:
        return EMAIL
    if " " in element:
        return shared.CAPITALS if _LETTER_SPACED.fullmatch(element) else PROSE
    if not element[0].isalnum() or element[0] in _RAISED_DIGITS:
        return SYMBOL
    return DOI if re.search(r"\b10\.\d{4,5}/", element) else shared.word_form(element)


def fold_element(element: str) -> str:
    """Return the folded word. All e-mail addresses are one word, and so are all lines of prose."""
    if "@" in element:
        return "<email>"
    return "<prose>" if " " in element and not _LETTER_SPACED.fullmatch(element) else shared.fold_word(element)


def cue_bit(element: str) -> int:
    """Return the bit of the element's class in CUES, or 0."""
    return CUES["rights"] if element == "©" else CUES.look_up(fold_element(element))


def _byline_cue_bit(element: str) -> int:
    return _BYLINE_CUES.look_up(shared.fold_word(element)) if element.isalpha() else 0


def _starts_with_capital(element: str) -> int:
    """Return 2 for a capital and 1 otherwise. The form of a line of prose does not show it."""
    return 1 + element[0].isupper()


def _has_pause(gap: str) -> int:
    """Whether the gap ends a phrase."""
    return bool(re.search(r"[,;:()\[\]|·•\n]|\s[-–—]|—|\s{3}", gap))


def _has_leader(gap: str) -> int:
    """Whether the gap has a row of dots, as in a table of contents."""
    return gap.count(".") > 4


def _ends_in_space(gap: str) -> int:
    return int(gap[-1:].isspace())


def _has_any(marks: str, gap: str) -> int:
    return int(any(mark in gap for mark in marks))


# The keys are the names of columns, which trained models hold. Use no lambdas: a model is pickled with its templates.
WORD_TEMPLATES: dict[str, Template] = {
    "word": fold_element,
    "form": element_form,
    "cue": cue_bit,
    "characters": len,
    "suffix": shared.alphabetic_suffix,
    "capital": _starts_with_capital,
    "byline_cue": _byline_cue_bit,
    "languages": vote_languages,
}
GAP_TEMPLATES: dict[str, Template] = {
    "gap": shared.gap_marks_and_break,
    "breaks": shared.count_line_breaks,
    "pause": _has_pause,
    "spaced": _ends_in_space,
    "dash": partial(_has_any, "-–"),
    "stop": partial(_has_any, "."),
    "colon": partial(_has_any, ":—"),
    "cut": opens_piece,
    "leader": _has_leader,
}
