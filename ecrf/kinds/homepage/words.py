"""A homepage's elements, and what can be told of each on its own."""

from __future__ import annotations

import re
from functools import lru_cache

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, UNSPACED
from ecrf.extraction.features.templates import Template
from ecrf.extraction.features.visual import line_breaks
from ecrf.kinds.citation import words as common

_CUE_WORDS = {
    "organisation": """university universite universitat universidad universidade universita universiteit universiti
        universitet univ institute institut instituto istituto inst institution college hospital academy polytechnic
        politecnico ecole hochschule corporation corp inc ltd llc gmbh observatory museum tech labs""",
    "employer": """cnrs inria eth epfl mit kaist google microsoft ibm deepmind facebook meta amazon nvidia intel adobe
        huawei apple openai stanford berkeley harvard princeton yale cornell caltech cmu ucla uc uiuc nyu usc ucsd ucl
        oxford purdue iit nasa planck mila tsinghua csail""",
    "unit": "department departments dept departement departamento dipartimento school faculty fakultat division",
    "team": "laboratory laboratories laboratoire lab center centre centro group team unit program programme",
    "subject": """science sciences engineering technology medicine computer computing mathematics math mathematical
        physics chemistry biology informatics statistics electrical economics psychology philosophy linguistics history
        information cs eecs ece cse applied mechanical sociology neuroscience law business intelligence robotics""",
    "post": """professor prof lecturer reader instructor researcher scientist fellow postdoc engineer candidate student
        scholar economist mathematician physicist biologist statistician intern developer analyst consultant""",
    "leader": """director chair chairman head dean provost founder cofounder president manager lead leader ceo cto
        investigator""",
    "rank": """associate assoc senior principal full adjunct emeritus emerita distinguished visiting postdoctoral
        doctoral staff chief junior tenured tenure vice deputy honorary graduate endowed""",
    "assistant": "assistant asst",
    "research": "research",
    "member": "member affiliated affiliate part appointment",
    "secretary": "secretary administrative admin administrator secretariat coordinator",
    "degree": """phd dphil msc bsc ms bs ba ma mba beng meng mphil msci btech mtech scd dsc sm sb ab bse mse bsee msee
        md bachelor bachelors master masters doctorate doctor diplome maitrise bmath mcs diploma diplom habilitation
        laurea undergraduate degree degrees licence""",
    "earned": "received obtained earned completed graduated got did finished holds defended awarded studied",
    "past": "was were previously before prior formerly former worked spent served until past interned earlier",
    "present": "am is m currently now current present since work works joined serves",
    "self": "i my me",
    "third": "he she his her",
    "we": "we our us you your",
    "adviser": "advised advisor adviser advisors supervised supervision supervisor under with by mentored hosted",
    "honorific": "dr mr mrs",
    "street": """street st road rd avenue ave drive boulevard blvd box po campus via rue strasse cedex way lane square
        parkway place mailcode stop""",
    "building": "hall building bldg floor tower wing house complex",
    "room": "room rm suite",
    "office": "office location",
    "address": "address postal mailing snail post",
    "country": """usa uk china japan germany france italy spain canada australia india brazil korea netherlands
        switzerland sweden norway denmark finland belgium austria poland portugal greece turkey israel singapore taiwan
        ireland scotland england kingdom states zealand kong ontario california texas massachusetts illinois""",
    "email": "email mail internet",
    "phone": "tel phone telephone ph voice mobile cell call",
    "fax": "fax facsimile telefax",
    "web": "url www web homepage home page website welcome",
    "contact": "contact reach coordinates",
    "about": "about bio biography profile",
    "education": "education qualifications background",
    "career": "experience employment positions career appointments",
    "people": "students alumni people members collaborators postdocs advisees colleagues",
    "writings": """publications papers preprints proceedings conference journal workshop symposium pp talks books
        committee editor service""",
    "news": "news awards honors award teaching courses course projects interests links hours",
    "upkeep": """webmaster comments maintained modified updated copyright powered theme template designed questions
        privacy accessibility""",
    "month": """january february march april june july august september october november december jan feb mar apr jun
        jul aug sep sept oct nov dec fall spring summer""",
    "at": "at",
    "of": "of for",
    "in": "in",
    "from": "from",
    "and": "and",
    "article": "a an the",
    "dot": "dot",
}
CUES = {name: 1 << bit for bit, name in enumerate(_CUE_WORDS)}
_CUE_OF = {word: CUES[name] for name, words in _CUE_WORDS.items() for word in words.split()}
_CUE_OF |= {"i'm": CUES["present"], "i've": CUES["past"]}

# Forms beyond those of a reference's words.
EMAIL, SPELT_EMAIL, PHONE, CAPTION, CODE, POSTCODE = range(13, 19)

_AT = r"(?:[ ]?@[ ]?|[ ]?[\[({<_*-][ ]?(?i:at|@)[ ]?[\])}>_*-][ ]?|[ ](?i:at)[ ]|[ ]['\"](?i:at)['\"][ ])"
_DOT = r"(?:\.|[ ]\.[ ]|[ ]?[\[({<_*-][ ]?(?i:dot|period|\.)[ ]?[\])}>_*-][ ]?|[ ](?i:dot)[ ])"
_EMAIL = (
    rf"(?<![\w.+-])[\w+-]{{1,40}}+(?:{_DOT}[\w+-]{{1,40}}+){{0,3}}{_AT}"
    r"(?:[A-Za-z0-9-]{1,40}" + _DOT + r"){1,6}(?:[a-z]{2,6}|EDU|COM|ORG|GOV|Edu|CA|UK|DE)\b"
)
_PHONE = (
    r"(?<![\w/])(?=[(+\d])(?!(?:19|20)\d\d[ -]{1,3}(?:19|20)\d\d|\d{5}-{1,2}\d{4}\b)"
    r"(?!(?:19|20)\d\d[-/.]\d\d[-/.]\d\d\b|\d\d[-/.]\d\d[-/.](?:19|20)\d\d\b)"
    r"(?=(?:[ ()+./–-]{0,3}\d){7})\(?\+?[ ]?\d{1,12}(?:[ ()./–-]{1,3}\d{1,10}){0,6}(?<=\d\d)"
    r"(?:,?[ ]?(?i:x|ext\.?|extension)[ ]?\d{1,6})?\b"
)
_LINK = r"(?:https?://|www\.)[!-~]{0,500}[\w/]"
_DOTTED_DEGREE = r"\b(?:Ph\. ?D|D\. ?Phil|Sc\. ?D|[BM]\. ?(?:Sc|Eng|Tech|Phil)|[BM]\.[SAE](?:\.E){0,2}|S\.[BM]|A\.B)\b"
_CAPTION = r"(?m:^\[[a-z]{3,12}\](?= ))"
_ELEMENT = re.compile(
    rf"({_CAPTION}|{_LINK}|{_EMAIL}|{_PHONE}|{_DOTTED_DEGREE}|[A-Z]{{0,4}}\d[A-Z\d]{{0,9}}(?![a-z])|\d+"
    rf"|(?:{LETTER}+(?:['’](?!s\b)(?=\w))?)++|[{UNSPACED}]|@)"
)
_IS_EMAIL, _IS_PHONE, _IS_DEGREE = re.compile(_EMAIL), re.compile(_PHONE), re.compile(_DOTTED_DEGREE)


def cues(names: str) -> int:
    return sum(CUES[name] for name in names.split())


def is_email(text: str) -> bool:
    return bool(_IS_EMAIL.fullmatch(text))


def cut_homepage(block: Block) -> list[str]:
    """Cut into words. An e-mail address, even spelt out, a phone number and a dotted degree are one element each."""
    return _ELEMENT.split(block.text)


@lru_cache(maxsize=1 << 14)
def form(element: str) -> int:
    if element.isalpha():
        return common.form(element)
    if element[0] == "[":
        return CAPTION
    if is_email(element):
        return EMAIL if "@" in element else SPELT_EMAIL
    if _IS_PHONE.fullmatch(element):
        return PHONE
    if element.isdecimal():
        return POSTCODE if len(element) in (5, 6) else common.form(element)
    if _IS_DEGREE.fullmatch(element):
        return common.MIXED
    return CODE if element.isalnum() else common.form(element)


@lru_cache(maxsize=1 << 14)
def word(element: str) -> str:
    """All addresses are one word, and so are all numbers of one form."""
    own = form(element)
    if own == CAPTION:
        return element
    if own >= common.LINK:
        return f"<{own}>"
    return common.plain(element.replace(".", "").replace(" ", ""))


def cue(element: str) -> int:
    if element not in ("MA", "MD", "ME", "IN", "AB", "Ma", "M"):
        return _CUE_OF.get(word(element), 0)
    return 0  # more often a state or a name


def digits(element: str) -> int:
    return 0 if element.isalpha() else min(sum(map(str.isdigit, element)), 13)


def suffix(element: str) -> str:
    return common.suffix(element) if element.isalpha() else ""


def _marks(gap: str) -> str:
    return common.bare_marks(gap) + ("\n" if "\n" in gap else "" if gap else "~")


def _pauses(gap: str) -> int:
    return bool(re.search(r"[,;:()\[\]|·•\n]|\s[-–—]|—", gap))


def _stops(gap: str) -> int:
    return bool(re.search(r"[.!?]\)?\s", gap))


def _copyrights(gap: str) -> int:
    return "©" in gap


def _colons(gap: str) -> int:
    return ":" in gap


WORD_TEMPLATES: dict[str, Template] = {
    "word": word,
    "form": form,
    "cue": cue,
    "characters": len,
    "digits": digits,
    "suffix": suffix,
}
GAP_TEMPLATES: dict[str, Template] = {
    "gap": _marks,
    "breaks": line_breaks,
    "pause": _pauses,
    "stop": _stops,
    "colon": _colons,
    "copyright": _copyrights,
}
