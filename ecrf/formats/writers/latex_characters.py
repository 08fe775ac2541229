"""Which characters pdflatex cannot set without a package, and a @preamble that teaches it those of an export.

The preamble leaves the entries' text as it is for every other program. It defines only what the document has not.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache

from ecrf.formats.readers.bibtex import OWN_PREAMBLE
from ecrf.formats.readers.latex import ACCENTS, decode_latex
from ecrf.text.patterns import lazy

# A pattern for one character that LaTeX's default fonts and encodings lack.
UNSETTABLE = (
    "[^\\x00-\\x7f\\xa0-ª¬-º¼-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-žƒǄ-ǔǢǣǦ-ǩǰǴǵȘ-țȲȳȷˆˇ˘˙˜˝"
    "ḂḃḍḞ-ḡḥḰḱḷṃṅṇṛṣṭẎ-ẑẞỲỳ\u200c‐-‖‘’“”†-•…‰‱※‽⁄⁎⁒₡₤₦₩₫€₱℃№℗℞℠™℧℮←-↓◦◯♪⟨⟩ﬀ-ﬆ]"
)
# The symbols that LaTeX has in maths without a package.
_MATHS_COMMANDS = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "leq geq neq ll gg approx sim simeq cong equiv propto prec succ in notin ni subset supset subseteq supseteq cup "
    "cap setminus emptyset forall exists wedge vee oplus otimes odot mp ast star circ bullet cdot cdots infty partial "
    "nabla sum prod int oint surd perp parallel mid angle triangle diamond ell hbar aleph Re Im wp vdash models "
    "leftrightarrow Rightarrow Leftarrow Leftrightarrow mapsto rightleftharpoons lfloor rfloor lceil rceil flat sharp"
)
_FORMULAS = {
    "−": "-",
    "∆": r"\Delta",
    "⩽": r"\leq",
    "⩾": r"\geq",
    "″": r"^{\prime\prime}",
    "′": r"^\prime",
    "∕": "/",
    "∙": r"\bullet",
}
_LATIN_TWINS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_TEXT_ACCENTS = {mark: name for name, mark in ACCENTS.items() if name in "`'^~=u.\"rHvdcb"}
# What only the T1 encoding has, and the commands that LaTeX turns it into.
_T1_SYMBOLS = {
    **{"«": "guillemetleft", "»": "guillemetright", "‹": "guilsinglleft", "›": "guilsinglright", "Ð": "DH", "ð": "dh"},
    **{"Þ": "TH", "þ": "th", "Đ": "DJ", "đ": "dj", "Ŋ": "NG", "ŋ": "ng", "‚": "quotesinglbase", "„": "quotedblbase"},
}
_WITH_OGONEK = "ĄąĘęĮįŲųǪǫ˛"
_DEFINE_CHARACTER = (
    OWN_PREAMBLE + r"[2]{\ifcsname u8:\detokenize{#1}\endcsname\else "
    r"\expandafter\gdef\csname u8:\detokenize{#1}\endcsname{#2}\fi}"
)

_UNSETTABLE = lazy(UNSETTABLE)
_ACCENTED_DOTLESS_I = lazy(r"""\\([`'^~=u"v]) ?\{?\\i(?![A-Za-z])""")  # biber makes two characters of it


def find_formula(character: str) -> str:
    """Return the maths that prints a symbol, or "" if there is none."""
    return _load_formulas().get(character, "")


@cache
def _load_formulas() -> dict[str, str]:
    return {decode_latex(f"\\{name}"): f"\\{name}" for name in reversed(_MATHS_COMMANDS.split())} | _FORMULAS


def find_unsettable(latex: str) -> set[str]:
    """Return the characters that pdflatex would stop at, once biber has read this value."""
    found = set() if latex.isascii() else set(_UNSETTABLE.findall(unicodedata.normalize("NFC", latex)))
    return found | {ACCENTS[name] for name in _ACCENTED_DOTLESS_I.findall(latex)} if "\\i" in latex else found


def format_preamble(characters: Iterable[str]) -> str:
    """Write the @preamble that defines these characters, or "" if there are none."""
    lines = dict.fromkeys(map(_define_character, sorted(characters)))
    return "@preamble{{" + "\n  ".join([_DEFINE_CHARACTER, *lines]) + "}}\n\n" if lines else ""


def _define_character(character: str) -> str:
    if character in _WITH_OGONEK:
        return r"\ProvideTextCommandDefault{\k}[1]{{\fontencoding{T1}\selectfont\k{#1}}}"
    if name := _T1_SYMBOLS.get(character):
        return rf"\ProvideTextCommandDefault{{\{name}}}{{\UseTextSymbol{{T1}}{{\{name}}}}}"
    return rf"\ecrfchar{{{character}}}{{{_imitate(character)}}}"


def _imitate(character: str) -> str:
    """Return LaTeX that looks like a character or, failing that, shows its code."""
    if formula := find_formula(character):
        return rf"\ensuremath{{{formula}}}"
    if character in _TEXT_ACCENTS:
        return rf"\llap{{\{_TEXT_ACCENTS[character]}{{}}}}"
    category = unicodedata.category(character)
    if category in ("Zs", "Zl", "Zp", "Cf"):
        return "" if category == "Cf" else r"\space"
    letter, *marks = list(unicodedata.normalize("NFKD", character))
    letter = _LATIN_TWINS.get(letter, letter)
    base = rf"\ensuremath{{{find_formula(letter)}}}" if find_formula(letter) else letter
    if (base != letter or (letter.isascii() and letter not in r"\{}$&#^_~%")) and all(
        mark in _TEXT_ACCENTS for mark in marks
    ):
        for mark in marks:
            base = rf"\{_TEXT_ACCENTS[mark]}{{{base}}}"
        tag = unicodedata.decomposition(character).partition(" ")[0]
        return {"<super>": rf"\textsuperscript{{{base}}}", "<sub>": rf"\textsubscript{{{base}}}"}.get(tag, base)
    return f"[U+{ord(character):04X}]"
