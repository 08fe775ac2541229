"""The tokeniser of homepages, their cue words, and the templates of one element or gap."""

from __future__ import annotations

import re
from functools import lru_cache

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, UNSPACED
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.templates import Template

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
    "past": "was were previously before prior formerly former worked spent served until past interned earlier i've",
    "present": "am is m currently now current present since work works joined serves i'm",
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
CUES = shared.CueTable(_CUE_WORDS)

# A homepage's own forms, beyond the shared ones. SPELT_EMAIL is an address without an "@", CAPTION is a tag such as
# "[title]" that marks a line taken from the page's markup, and CODE is a mix of capitals and digits, such as a room's.
EMAIL, SPELT_EMAIL, PHONE, CAPTION, CODE, POSTCODE = range(shared.FIRST_EXTRA_FORM, shared.FIRST_EXTRA_FORM + 6)

# The "@" and "." of an e-mail address, and their disguises such as "[at]" and " dot ".
_AT = r"(?:[ ]?@[ ]?|[ ]?[\[({<_*-][ ]?(?i:at|@)[ ]?[\])}>_*-][ ]?|[ ](?i:at)[ ]|[ ]['\"](?i:at)['\"][ ])"
_DOT = r"(?:\.|[ ]\.[ ]|[ ]?[\[({<_*-][ ]?(?i:dot|period|\.)[ ]?[\])}>_*-][ ]?|[ ](?i:dot)[ ])"
_EMAIL = (
    rf"(?<![\w.+-])[\w+-]{{1,40}}+(?:{_DOT}[\w+-]{{1,40}}+){{0,3}}{_AT}"
    r"(?:[A-Za-z0-9-]{1,40}" + _DOT + r"){1,6}(?:[a-z]{2,6}|EDU|COM|ORG|GOV|Edu|CA|UK|DE)\b"
)
# At least seven digits that are not a range of years, a ZIP+4 code or a date, with an optional extension.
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
_EMAIL_PATTERN, _PHONE_PATTERN, _DEGREE_PATTERN = re.compile(_EMAIL), re.compile(_PHONE), re.compile(_DOTTED_DEGREE)
_NOT_CUES = ("MA", "MD", "ME", "IN", "AB", "Ma", "M")  # spelt so, they are more often a state or a name


def is_email(text: str) -> bool:
    """Whether the whole text is an e-mail address, plain or disguised."""
    return bool(_EMAIL_PATTERN.fullmatch(text))


def tokenise_homepage(block: Block) -> list[str]:
    """Tokenise a homepage into words. An e-mail address, a phone number and a dotted degree are one element each."""
    return _ELEMENT.split(block.text)


@lru_cache(maxsize=1 << 14)
def element_form(element: str) -> int:
    """Return one of the shared forms of a word, or one of a homepage's own."""
    if element.isalpha():
        return shared.word_form(element)
    if element[0] == "[":
        return CAPTION
    if is_email(element):
        return EMAIL if "@" in element else SPELT_EMAIL
    if _PHONE_PATTERN.fullmatch(element):
        return PHONE
    if element.isdecimal():
        return POSTCODE if len(element) in (5, 6) else shared.word_form(element)
    if _DEGREE_PATTERN.fullmatch(element):
        return shared.MIXED
    return CODE if element.isalnum() else shared.word_form(element)


@lru_cache(maxsize=1 << 14)
def fold_element(element: str) -> str:
    """Return the folded word. Links, addresses, numbers and codes are replaced by a placeholder for their form."""
    form = element_form(element)
    if form == CAPTION:
        return element
    if form >= shared.LINK:
        return f"<{form}>"
    return shared.fold_word(element.replace(".", "").replace(" ", ""))


def cue_bit(element: str) -> int:
    """Return the bit of the element's class in CUES, or 0."""
    return 0 if element in _NOT_CUES else CUES.look_up(fold_element(element))


def count_digits(element: str) -> int:
    return min(sum(map(str.isdigit, element)), 13)


def _has_pause(gap: str) -> int:
    """Whether the gap ends a phrase."""
    return bool(re.search(r"[,;:()\[\]|·•\n]|\s[-–—]|—", gap))


def _has_stop(gap: str) -> int:
    """Whether the gap may end a sentence."""
    return bool(re.search(r"[.!?]\)?\s", gap))


def _has_copyright(gap: str) -> int:
    return "©" in gap


def _has_colon(gap: str) -> int:
    return ":" in gap


# The keys are the names of columns, which trained models hold.
WORD_TEMPLATES: dict[str, Template] = {
    "word": fold_element,
    "form": element_form,
    "cue": cue_bit,
    "characters": len,
    "digits": count_digits,
    "suffix": shared.alphabetic_suffix,
}
GAP_TEMPLATES: dict[str, Template] = {
    "gap": shared.gap_marks_and_break,
    "breaks": shared.count_line_breaks,
    "pause": _has_pause,
    "stop": _has_stop,
    "colon": _has_colon,
    "copyright": _has_copyright,
}
