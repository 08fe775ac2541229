"""Templates of one word of a reference, and of the punctuation between two words."""

import re
import unicodedata
from functools import lru_cache

from ecrf.datatypes import Block
from ecrf.extraction.elements import cut_words
from ecrf.extraction.features.templates import Template

_CUE_WORDS = {
    "month": """jan january feb february mar march apr april may jun june jul july aug august sep sept september oct
        october nov november dec december spring summer fall autumn winter januar februar marz mai juni juli oktober
        okt dezember dez janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre enero febrero
        marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre gennaio febbraio aprile maggio
        giugno luglio settembre ottobre dicembre janeiro fevereiro marco maio junho julho setembro outubro novembro
        dezembro fev abr ago""",
    "in": "in dans en em",
    "editor": """ed eds edd editor editors edited hrsg hg hgg hrsgg herausgegeben dir dirs coord coords org orgs cura
        editeurs editores red ред 编 編""",
    "volume": "vol vols volume volumen bd band tome tomo jg jahrgang т том 卷 巻 권",
    "issue": "no nos nr num number issue heft numero nº suppl supplement вып 期 号 호",
    "pages": "p pp page pages pg pgs pag pags seiten стр 页 頁",
    "meeting": """proc proceedings conf conference symp symposium workshop congress meeting colloquium annual
        convention actes actas atti anais tagung congres congreso colloque intl""",
    "journal": """journal trans transactions review rev letters lett bulletin bull annals ann acta quarterly magazine
        revue revista rivista zeitschrift archives jahrbuch newsletter журнал вестник""",
    "publisher": """press publishers publisher publishing publications pub publ verlag books inc ltd co company sons
        editions editorial editora ediciones editore edizioni presses uitgeverij wydawnictwo издательство""",
    "institution": """university univ universitat universite universidad universita universidade institute inst institut
        department dept laboratory lab laboratories school college center centre faculty division""",
    "genre": """thesis dissertation diss phd doctoral master masters tech technical report rep tr memo manuscript
        working patent these tesis tese dissertacao""",
    "note": """appear submitted forthcoming preparation accepted unpublished preprint accessed retrieved available cited
        viewed visited online reprinted reprint personal private consulte acesso disponible disponivel""",
    "identifier": "doi arxiv isbn issn pmid pmcid pubmed mr zbl hep astro cond quant nucl",
    "edition": "edition edn aufl auflage revised изд",
    "translator": "translated translator translation transl trad traduit traduction ubers ubersetzt",
    "and": "and und et y e i",
    "al": "al others",
    "particle": "van von de der den del della di da dos du la le ten ter jr sr",
    "function": "of the for on a an to with from by at as its des les zur die das fur im un une el los per",
    "group": "collaboration group consortium committee association organization society council commission agency team",
    "series": "lecture notes series ser lncs lnai monographs",
}
CUES = {name: 1 << bit for bit, name in enumerate(_CUE_WORDS)}
_CUE_OF = {word: CUES[name] for name, words in _CUE_WORDS.items() for word in words.split()}

# The forms of an element. Those from YEAR on are numbers.
LOWER, CAPITALISED, INITIAL, INITIALS, CAPITALS, MIXED, LETTER, ROMAN, UNCASED, LINK, YEAR, NUMBER = range(1, 13)

_ROMAN = re.compile(r"(?=..)C?(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_NOT_PART_OF_A_WORD = re.compile(r"[\s\-\u0300-\u036f´¨¯¸ˆ-˝]")
_MARKS = str.maketrans(
    dict.fromkeys("“”„‟«»「」『』《》", '"') | dict.fromkeys("‘’‚`‹›", "'") | dict.fromkeys("‐‑‒–—―−", "-")
    | {"。": ".", "、": ",", "・": ";"}
)  # fmt: skip


_DASHES = "-–—―_"
_DITTO = re.compile(rf"[{_DASHES}]{{2,}}|[—―](?=[.,])")


def cut_reference(block: Block) -> list[str]:
    """Cut into words. An opening rule, which stands for the authors above, is an element too."""
    pieces = cut_words(block)
    if pieces[0] and (ditto := _DITTO.match(pieces[0])):
        pieces[:1] = "", ditto[0], pieces[0][ditto.end() :]
    return pieces


def _is_link(word: str) -> bool:
    return "." in word or "/" in word


def plain(word: str) -> str:
    """Lower case without accents or breaks. All links of one sort are the same word."""
    if word.isalnum() and word.isascii():
        return word.lower()
    if not word.strip(_DASHES):
        return "<ditto>"
    if _is_link(word):
        return "<doi>" if word.startswith("10.") or "doi.org" in word else "<arxiv>" if "arxiv" in word else "<url>"
    decomposed = _NOT_PART_OF_A_WORD.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", decomposed).lower().replace("’", "'") or word


def form(word: str) -> int:
    if word.isdecimal():
        return YEAR if len(word) == 4 and 1500 <= int(word) < 2100 else NUMBER
    if _is_link(word):
        return LINK
    if word.islower():
        return LOWER if len(word) > 1 else LETTER
    if word.isupper():
        if len(word) == 1:
            return INITIAL
        return ROMAN if _ROMAN.fullmatch(word) else INITIALS if len(word) < 4 else CAPITALS
    if word[0].isupper() and word[1:].islower():
        return CAPITALISED
    return UNCASED if word.lower() == word.upper() else MIXED


def cue(word: str) -> int:
    return _CUE_OF.get(plain(word), 0)


def value(word: str) -> int:
    return int(word) if len(word) < 10 and word.isdecimal() else 0


def prefix(word: str) -> str:
    return word[:4].lower() if len(word) > 4 and not word.isdecimal() else ""


def suffix(word: str) -> str:
    return word[-3:].lower() if len(word) > 3 and not word.isdecimal() else ""


def script(word: str) -> int:
    """The Unicode block, roughly, of the word's highest character; 0 for ASCII."""
    return 0 if word.isascii() else min(ord(max(word)) >> 8, 0x34) + 1


@lru_cache(maxsize=4096)  # four templates ask for each gap
def _folded(gap: str) -> str:
    """With look-alikes made one, and "_" for white space."""
    folded = unicodedata.normalize("NFKC", gap).translate(_MARKS).replace("''", '"')
    return re.sub(r"\s+", "_", folded)


def marks(gap: str) -> str:
    """The punctuation, with runs shortened. "~" is no gap at all."""
    folded = re.sub(r"(.)\1+", r"\1", _folded(gap))
    return (folded if len(folded) <= 6 else folded[:3] + folded[-3:]) or "~"


def bare_marks(gap: str) -> str:
    return marks(gap).replace("_", "")[:3] or "_"


STOP, PAUSE, COLON, SPACE, DASH, OPEN_BRACKET, CLOSE_BRACKET, QUOTE, OPEN_SINGLE, CLOSE_SINGLE = (
    1 << bit for bit in range(10)
)
_ROLES = {
    STOP: r"[.?!]|//",
    PAUSE: r"[,;]|_-+_",
    COLON: ":",
    SPACE: "_",
    DASH: "^_?-+_?$",
    OPEN_BRACKET: r"[(\[]",
    CLOSE_BRACKET: r"[)\]]",
    QUOTE: '"',
    OPEN_SINGLE: r"[_(\[]'$",
    CLOSE_SINGLE: r"^[.,;:?!)]*'.|^_'[.,]",
}


def roles(gap: str) -> int:
    """What the punctuation may be doing, as bits."""
    folded = _folded(gap)
    return sum(role for role, pattern in _ROLES.items() if re.search(pattern, folded))


def double_quotes(gap: str) -> int:
    """How many there are. Which of them open is told by counting: languages disagree on what each shape means."""
    return _folded(gap).count('"')


WORD_TEMPLATES: dict[str, Template] = {
    "word": plain,
    "form": form,
    "cue": cue,
    "characters": len,
    "value": value,
    "prefix": prefix,
    "suffix": suffix,
    "script": script,
}
GAP_TEMPLATES: dict[str, Template] = {"gap": marks, "marks": bare_marks, "roles": roles, "quotes": double_quotes}
