"""The tokeniser of references, their cue words, and the templates of one word or gap."""

import re

from ecrf.extraction.elements import WordTokeniser
from ecrf.extraction.features.templates import Derived, Template
from ecrf.extraction.features.words import (
    DASHES,
    CueTable,
    fold_gap,
    fold_word,
    gap_marks,
    gap_shape,
    prefix,
    suffix,
    word_form,
)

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
CUES = CueTable(_CUE_WORDS)

# Leading dashes, which stand for the previous authors, are an element too.
tokenise_reference = WordTokeniser(opening=re.compile(rf"[{DASHES}]{{2,}}|[—―](?=[.,])"))

cue_bit = Derived(fold_word, CUES.look_up)  # the bit of a word's class in CUES, or 0


def number_value(word: str) -> int:
    """Return the value of a number of up to nine digits, or 0 for any other word."""
    return int(word) if len(word) < 10 and word.isdecimal() else 0


def script_code(word: str) -> int:
    """Return a rough code for the word's script: the page of its highest code point, or 0 for ASCII."""
    return 0 if word.isascii() else min(ord(max(word)) >> 8, 0x34) + 1  # from U+3400 on, all is taken for CJK


# The roles that a gap's punctuation may have, as bits. The last two are single quotes.
STOP, PAUSE, COLON, SPACE, DASH, OPEN_BRACKET, CLOSE_BRACKET, QUOTE, OPEN_SINGLE, CLOSE_SINGLE = (
    1 << bit for bit in range(10)
)
# They are searched for in the folded gap, where "_" is white space.
_ROLE_PATTERNS = {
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


def gap_roles(gap: str) -> int:
    """Return the bits of all the roles that the gap's punctuation may have."""
    folded = fold_gap(gap)
    return sum(role for role, pattern in _ROLE_PATTERNS.items() if re.search(pattern, folded))


def count_double_quotes(gap: str) -> int:
    """Count the double quotes of any shape. Languages disagree on which shapes open, so only parity can tell."""
    return fold_gap(gap).count('"')


# The keys are the names of columns, which trained models hold.
WORD_TEMPLATES: dict[str, Template] = {
    "word": fold_word,
    "form": word_form,
    "cue": cue_bit,
    "characters": len,
    "value": number_value,
    "prefix": prefix,
    "suffix": suffix,
    "script": script_code,
}
GAP_TEMPLATES: dict[str, Template] = {
    "gap": gap_shape,
    "marks": gap_marks,
    "roles": gap_roles,
    "quotes": count_double_quotes,
}
