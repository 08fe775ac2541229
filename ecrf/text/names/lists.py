"""Splits a list of names: the commonest by their form, and the rest by way of the model."""

import unicodedata

from ecrf.text.names._people import split_person
from ecrf.text.names._plain_lists import split_plain_list
from ecrf.text.names._words import classify
from ecrf.text.names.judgements import find_reading, rate_reading
from ecrf.text.names.model import remember
from ecrf.text.names.organisations import find_organisations, is_organisation
from ecrf.text.names.people import Name, Person, split_people
from ecrf.text.names.words import FAMILY
from ecrf.text.patterns import Substrings, lazy
from ecrf.text.scripts import has_cjk, is_cjk

# The lookaheads list the possible first characters, so that a search skips others quickly.
_OTHERS = (
    r"[Ee]t\.? ?al(?:ii|ia)?|ET AL|(?:and|a) (?:\d+ )?(?:others|OTHERS)|and colleagues|a kol|u\. ?a|e\.a|et coll|etc|"
    r"y otros|y cols?|e outros|и др|и соавт|та ін|i in|m\.fl|ve ark|vd|dkk"
)
_AND_OTHERS = lazy(rf"& al\b\.?|\b(?=[DEPadeimuvyит])(?:{_OTHERS}|Ph\.?D|(?:Dr|Prof)(?=\. ))\b\.?")
_CUT_SHORT = lazy(rf"(?=[&Eadeimuvyит])(?:& al|\b(?:{_OTHERS}))\b")
# Every match of those two patterns has one of these, which spares most lists the searches.
_SIGNS_OF_OTHERS = Substrings(
    *("t al", "t. al", "tal", "t.al", "T AL", "& al", "others", "OTHERS", " col", " kol", "u.a", "u. a", "e.a", "etc"),
    *(
        "otros",
        "outros",
        "и др",
        "и соавт",
        "та ін",
        "i in",
        "m.fl",
        "ve ark",
        "vd",
        "dkk",
        "PhD",
        "Ph.D",
        "Dr.",
        "Prof.",
    ),
)
_CJK_AND_OTHERS = lazy(r"(?:等|ほか|[ ,，、]他| 외)\W{0,2}$")
_LONGEST_CJK_ENDING = 4  # characters
_CJK_SEPARATOR = lazy(r"[,;，；、/／&＆]| and |(?<![ァ-ヿA-Z.])[・･·]|[・･](?![ァ-ヿ])")
_GLUED_INITIALS = lazy(r"[A-ZÀ-Þ](?<=[a-zß-ÿ].)(?:\.?-?[A-ZÀ-Þ]){0,2}+\.?(?=[,;]| and | & |$)")  # "OakeCJ"
_MAX_RECALLED_LENGTH = 200  # characters
_LEAD_IN = lazy(r"^(?:on behalf of|for)(?: the)? |^the ")  # of an organisation


def split_names(text: str) -> list[Name]:
    """Split a list into its people and organisations, in order. "et al." is dropped."""
    text = _compose(text)
    return split_plain_list(text) or [name for name, _ in read_list(text)[0]]


def split_rated_names(text: str) -> tuple[list[Name], float]:
    """Return the names as `split_names` does, and the probability that all of them are right."""
    text = _compose(text)
    return (names, 1.0) if (names := split_plain_list(text)) else split_by_model(text)


def split_by_model(text: str) -> tuple[list[Name], float]:
    """Do the work of `split_rated_names` for a composed text that is known to be no plain list."""
    names, probability = _recall_rated_list(text) if len(text) <= _MAX_RECALLED_LENGTH else _rate_list(text)
    return [name.copy() for name in names], probability


def _rate_list(text: str) -> tuple[list[Name], float]:
    found, probability = read_list(text)
    for name, form in found:
        # Among other names, initials and one more word leave no doubt.
        if form and (len(found) == 1 or not name.get("given", "").isupper() or " " in name["family"]):
            probability *= rate_reading(find_reading(name, form))
    return [name for name, _ in found], 1.0 if probability > 0.98 else probability


_recall_rated_list = remember(_rate_list, size=4096)  # A bibliography cites the same authors again and again.


def split_name(text: str) -> Name:
    """Split the name of one person, given name first or last. An organisation's is `literal`; no letters give {}."""
    text = " ".join(_compose(text).split())
    return {"literal": text} if has_cjk(text) or is_organisation(text) else split_person(text)


def is_cut_short(text: str) -> bool:
    """Whether a list of names has "et al.", in any language."""
    if _SIGNS_OF_OTHERS.occur_in(text) and _CUT_SHORT.search(text):
        return True
    return not text.isascii() and bool(_CJK_AND_OTHERS.search(text, len(text) - _LONGEST_CJK_ENDING))


def _compose(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def read_list(text: str) -> tuple[list[Person], float]:
    """Return a list's names, each with its form if it is to be rated, and the probability of its organisations."""
    is_one_word = text.isalpha()
    if _SIGNS_OF_OTHERS.occur_in(text):
        text = _AND_OTHERS.sub(",", text)
    text = " ".join(text.split()).replace(" .", ".").strip(" ,;:")
    if has_cjk(text):
        return [(name, "") for name in _split_cjk_list(_CJK_AND_OTHERS.sub("", text))], 1.0
    text = _part_glued_initials(text)
    if is_one_word and text.isalpha():
        return [({"literal": text}, "")], 1.0  # "Eurostat", "Aristotle"
    stretches, probability = find_organisations(text)
    found: list[Person] = []
    for stretch, is_literal in stretches:
        if not is_literal:
            found += split_people(stretch)
        elif literal := _trim_organisation(stretch):
            found.append(({"literal": literal}, ""))
    return found, probability


def _part_glued_initials(text: str) -> str:
    """Restore the spaces of "OakeC, FerroBJ". One such word alone must not be an ordinary word, as in "OpenAI"."""
    if text.istitle() or not _GLUED_INITIALS.search(text):
        return text
    matches = list(_GLUED_INITIALS.finditer(text))
    if len(matches) == 1:
        word = text[: matches[0].start()].rpartition(" ")[2]
        name, other = classify(word)[1], classify(word)[2]
        is_family = name in FAMILY if len(matches[0][0]) > 1 else name in FAMILY + "AH" or other in "p01"
        if len(word) < 3 or other in "ON" or not is_family or (" " in text and "," not in text):
            return text
    return _GLUED_INITIALS.sub(r" \g<0>", text)


def _trim_organisation(text: str) -> str:
    """Remove a leading "on behalf of" or "the", and stray punctuation, from an organisation's name."""
    text = _LEAD_IN.sub("", text.strip(" ,."))
    return text if "(" in text or "[" in text else text.rstrip(" )]")


def _split_cjk_list(text: str) -> list[Name]:
    """Split a list with Chinese, Japanese or Korean names, each of which is kept whole."""
    names: list[Name] = []
    for part in _CJK_SEPARATOR.split(text):
        words = part.strip(" .．。:：").split()
        if not has_cjk(part):
            names += [name for name, _ in split_people(part)]
        elif all(is_cjk(word[0]) for word in words) and (len(words) > 2 or min(map(len, words)) > 2):  # not "森園 健一"
            names += [{"literal": word} for word in words]
        else:
            names.append({"literal": " ".join(words)})
    return names
