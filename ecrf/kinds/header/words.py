"""A header's elements, and what can be told of each on its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, LINK, UNSPACED
from ecrf.extraction.features.templates import Template
from ecrf.extraction.features.visual import body_size, line_breaks
from ecrf.kinds.citation import words as common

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
CUES = {name: 1 << bit for bit, name in enumerate(_CUE_WORDS)}
_CUE_OF = {word: CUES[name] for name, words in _CUE_WORDS.items() for word in words.split()}

# Forms beyond those of a reference's words.
EMAIL, SYMBOL, PROSE, DOI = range(common.NUMBER + 1, common.NUMBER + 5)

SYMBOLS = "*∗⋆★☆†‡§¶‖#✉⁎♠♣♡♢♦◇⋄♯♭♮"
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SPACED = re.compile(r"(?:[A-Za-z] ){6,30}[A-Za-z]\b")  # a heading such as "a b s t r a c t"
_WORD = re.compile(
    rf"{LINK}|{_SPACED.pattern}|\d+|(?<![^\n])[a-h](?=[A-Z][a-z]{{3}})|(?:{LETTER}+(?:['’](?=\w\w))?)++"
    rf"|[{UNSPACED}©]|([{SYMBOLS}])\1*|[{_RAISED_DIGITS}]+"
)
_RAISED = re.compile(r"\d+|[^\W\d]+|([^\w\s,;.()\[\]–-])\1*")
_LOCAL = r"[\w.+'-]{1,64}"
_BEFORE_AT = re.compile(
    rf"(?:[{{\[(][\w\s.,;|+'-]{{1,400}}[}}\])]\s?|(?<![\w.+'-]){_LOCAL}(?:(?<=[._-])\n{_LOCAL})? ?)\Z"
)
_EARLIER_NAMES = re.compile(r"(?:(?<![^\n])|(?<=: ))(?:[a-z][a-z\d._-]{1,30}, ?)+\Z")  # "ann, bo, cy@host"
_HOST = re.compile(r"@\s?[\w-]{1,64}(?:(?:\.|\.\n(?=[a-z]+\b(?![ @][a-z]))|\n\.|(?<=-)\n)[\w-]{1,64}){1,8}")
_LINE = re.compile(r"[^\n]+")
_LOWER_WORD = re.compile(r" [a-z]{2}")
_NO_PROSE = re.compile(
    r"[@©]|http|www\.|10\.\d{4}|ublished|[Oo]nline:? \d|Univ|Labora"
    r"|Instit|Depart|K(?:ey|EY) ?[wW]|Index T|A(?:bstract|BSTRACT)"
)
_CORE = re.compile(r"\w(?:.*\w)?")
_OPENING = re.compile(r"(?:\S+ ){4}(?=\S+ \S)")
_TITLE_REACH = 250  # characters, in which a line in lower case may be a title whose words a database knows
_LARGEST_PROSE = 1.15  # times the body's size


def cut_header(block: Block) -> list[str]:
    """Cut at delimiters and wherever a superscript starts or ends.

    An e-mail address is one element, and so is each line of running text but for a paragraph's first words: no field
    starts or ends there, and such lines are most of a page.
    """
    text, reached = block.text, 0
    pieces: list[str] = []
    for start, end in _elements(block):
        pieces += text[reached:start], text[start:end]
        reached = end
    return [*pieces, text[reached:]]


def _elements(block: Block) -> Iterator[tuple[int, int]]:
    text, reached = block.text, 0
    stretches: list[tuple[int, int, bool]] = [(*whole, False) for whole in (*find_emails(text), *_prose(block))]
    stretches += [(run.start, run.end, True) for run in block.runs if run.raised]
    for start, end, raised in sorted(stretches):
        if start >= reached:
            yield from map(re.Match.span, _WORD.finditer(text, reached, start))
            yield from map(re.Match.span, _RAISED.finditer(text, start, end)) if raised else [(start, end)]
            reached = end
    yield from map(re.Match.span, _WORD.finditer(text, reached))


def find_emails(text: str) -> Iterator[tuple[int, int]]:
    """The stretches that are an address, or several of one host in brackets."""
    reached = 0
    for host in _HOST.finditer(text):
        if local := _BEFORE_AT.search(text, max(reached, host.start() - 410), host.start()):
            listed = _EARLIER_NAMES.search(text, max(reached, local.start() - 200), local.start())
            yield (listed or local).start(), host.end()
        reached = host.end()


def is_prose(line: str, follows_prose: bool = False) -> bool:
    lower = len(_LOWER_WORD.findall(line))
    return (
        lower >= 4 - 2 * follows_prose
        and lower >= line.count(" ") * (0.3 if follows_prose else 0.6)
        and not _NO_PROSE.search(line)
    )


def _prose(block: Block) -> Iterator[tuple[int, int]]:
    largest = body_size(block) * _LARGEST_PROSE
    large = {run.start for run in block.runs if run.look.size > largest}
    text, follows = block.text, False
    for line in _LINE.finditer(text):
        start, end = line.span()
        follows = follows and text[start - 2] != "\n"
        prose = start not in large and is_prose(line[0], follows)
        if prose and not follows and start > _TITLE_REACH and (opening := _OPENING.match(text, start, end)):
            start = opening.end()
        if prose and (follows or start > line.start()) and (core := _CORE.search(text, start, end)):
            yield core.span()
        follows = prose


def form(element: str) -> int:
    if "@" in element:
        return EMAIL
    if " " in element:
        return common.CAPITALS if _SPACED.fullmatch(element) else PROSE
    if not element[0].isalnum() or element[0] in _RAISED_DIGITS:
        return SYMBOL
    return DOI if re.search(r"\b10\.\d{4,5}/", element) else common.form(element)


def word(element: str) -> str:
    if "@" in element:
        return "<email>"
    return "<prose>" if " " in element and not _SPACED.fullmatch(element) else common.plain(element)


def cue(element: str) -> int:
    return CUES["rights"] if element == "©" else _CUE_OF.get(word(element), 0)


def suffix(element: str) -> str:
    return common.suffix(element) if element.isalpha() else ""


def _marks(gap: str) -> str:
    return common.bare_marks(gap) + ("\n" if "\n" in gap else "" if gap else "~")


def _pauses(gap: str) -> int:
    return bool(re.search(r"[,;:()\[\]|·•\n]|\s[-–—]|—|\s{3}", gap))


def _ends_in_space(gap: str) -> int:
    return int(gap[-1:].isspace())


def _has_any(marks: str, gap: str) -> int:
    return int(any(mark in gap for mark in marks))


# No lambdas: a trained model is pickled with its templates.
WORD_TEMPLATES: dict[str, Template] = {"word": word, "form": form, "cue": cue, "characters": len, "suffix": suffix}
GAP_TEMPLATES: dict[str, Template] = {
    "gap": _marks,
    "breaks": line_breaks,
    "pause": _pauses,
    "spaced": _ends_in_space,
    "dash": partial(_has_any, "-–"),
    "stop": partial(_has_any, "."),
    "colon": partial(_has_any, ":—"),
}
