"""Markers: the numbers, keys and bullets that start the items of a list."""

from ecrf.text.patterns import lazy

# A wiki's links from a note back to the places that cite it: "^ Jump up to: a b", "↑ 3.0 3.1".
_CARET = r"(?:Jump\ up\ ?)?[↑^]|(?=Jump\ up\ to:)"
_BACK_LINKS = r"""(?:(?:Jump\ up\ to|[A-Z][a-z]++\ (?:plus\ haut\ en|nach|a))\ ?:\s*+)?
    (?:a\s++b\s++(?:[a-y]\s++)*+(?:z\s++(?:[a-z]{2}\s++)*+)?|(?:\d++[.,]\d++\s++){2,}+)?"""
_WIKI_NOTE = lazy(rf"(?x)((?:\d{{1,4}}\.?\s*+)?)(?:{_CARET})\s*+{_BACK_LINKS}")

# One group for each form of marker, so that `lastindex` names the form. The numbered forms come first.
MARKER = lazy(
    r"""(?x)(?![A-HKM-UWYZ])                                  # only for speed, since most lines start with a name
    (?:\*\*|\\)?(?:
      [\[［【〔]\^?\ ?[A-Z]?(\d{1,7})\ ?\\?[\]］】〕][.:]?     # [12]  [^12]:  [J12]
    | [(（](\d{1,3})[)）]\.?                                  # (12)
    | (?:\d{1,2}\.)?(\d{1,7})\ ?\\?[.．、](?!\d)              # 12.  3.12.
    | (\d{1,3})(?:[)）\]]|:(?=\s)|\ [-–](?=\s))               # 12)  12:  12 -
    | (?:\d{1,2}\.)?(\d{1,7})(?=\s|$)                         # 12
    | (\d{1,3})(?=[A-Z][a-z.])                                # a raised number, glued to the name
    | (\[[^\W\d][^\]]{0,40}\](?!\()|\\bibitem\S{0,60})        # [Knu84]
    | (\(?(?:[a-z]|[ivxl]{2,7})[.)](?=\s)|[IVXL]{2,7}\.(?=\s))  # a)  iv.
    | ([•◦▪▫■□●○‣⁃∙·►▶➢➤✓❖◆◇※・\ue000-\uf8ff①-⒛]|[⁰¹²³⁴-⁹]{1,3}|(?=[↑^]|Jump\ up))
    | ([-–—*+>o](?=\s))
    )(?:\*\*(?=\s))?\s*"""
    rf"(?:(?:{_CARET})\s*+{_BACK_LINKS})?"
)
DOTTED, BARE, LAST_NUMBERED = 3, 5, 6  # the groups of "12." and "12", and the last group that holds a number


def strip_back_links(text: str) -> str:
    """Remove the caret and back links from a wiki's note. They would be read as the start of a name or title."""
    if text[:1].isalpha() and text[0] != "J":
        return text
    note = _WIKI_NOTE.match(text)
    return note[1] + text[note.end() :] if note and note.end() < len(text) else text
