"""Writes the short forms of a work, in the manners of several languages and fields."""

import re
from dataclasses import dataclass
from random import Random
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Cited:
    """A work that a document may cite. Two with the same values are still two works."""

    text: str  # its full citation
    families: tuple[str, ...]
    initials: str  # of the first author, such as "E. P."
    title: str
    year: str
    pages: range  # that a pinpoint may name
    reporter: str = ""  # of a case, with its volume
    edition: str = ""  # as it follows the title
    given: str = ""  # the first author's first name, if it is known


class Language(NamedTuple):
    """The words of one tradition of notes. Each field lists its alternatives, parted by "|"."""

    ibid: str
    idem: str
    opcit: str
    note: str  # "#" stands for the number
    page: str
    signal: str
    conjunction: str


LANGUAGES = (
    Language(
        "Ibid.|Ibid|Ibid.|Ib.|Ibidem",
        "Idem|Id.|Eadem",
        ", op. cit.|, op.cit.|, loc. cit.|, art. cit.| op cit",
        " (n #)| (n. #)|, above n #|, note # above| (cit. n. #)| (see note #)",
        ", #|, #|, p. #| #|, pp. #|: #",
        "See|See also|Cf.|But see|Quoted in|On this point, see|For a fuller account of the dispute, see",
        " and | & ",
    ),
    Language("Id.|Ibid.", "Id.", ", supra", ", supra note #", " at #|, at #", "See|See, e.g.,|Cf.|Accord", " & "),
    Language(
        "Ebd.|Ebenda|Ebda.|Ibid.",
        "Ders.|Dies.",
        ", a.a.O.|, a. a. O.| (aaO)",
        " (wie Anm. #)| (Fn. #)| (Anm. #)| (o. Fn. #)",
        ", S. #|, #",
        "Vgl.|Siehe|Vgl. dazu auch|Zit. nach",
        "/| und ",
    ),
    Language(
        "Ibid.|Ibidem|Idem",
        "Id.|Idem",
        ", op. cit.|, art. cit.|, ouvr. cité|, loc. cit.|…, op. cit.",
        " (cité n. #)|, précité note #|, op. cit. (n. #)",
        ", p. #|, pp. #",
        "Voir|Cf.|Voir aussi|Cité par|Sur ce point, voir",
        " et ",
    ),
    Language(
        "Ivi|Ibidem|Ibid.", "Id.|ID.|Ead.", ", cit.| cit.|, op. cit.", ", cit. nota #", ", p. #", "Cfr.|Si veda", ", "
    ),
    Language(
        "Ibíd.|Ibídem|Idem",
        "Ídem|Id.",
        ", op. cit.|, ob. cit.",
        ", supra nota #",
        ", p. #|, pág. #",
        "Véase|Ver",
        " y ",
    ),
    Language("Там же|Tamże", "Он же", ". Указ. соч.|, dz. cyt.", " (прим. #)", ". С. #|, s. #", "См.:|Ср.:|Zob.", ", "),
)
# The sorts of short form, with their shares. A document keeps to a few of them.
MANNERS = {"title": 8, "opcit": 3, "title opcit": 3, "note": 2, "title note": 1, "year": 4, "name": 2, "title alone": 1}
_ARTICLE = re.compile(r"(?i)(?:the|an?|l[ae]s?|il?|der|die|das|el|[oa]s?) ")


class Style:
    """The habits of one document."""

    def __init__(self, random: Random) -> None:
        self._random = random
        language = random.choices(LANGUAGES, (8, 2, 3, 3, 2, 2, 1))[0]
        self.words = Language(*(random.choice(options.split("|")) for options in language))
        self._signals = language.signal.split("|")
        self._manners = random.choices(list(MANNERS), list(MANNERS.values()), k=random.randint(1, 3))
        self._has_initials, self._has_capitals = random.random() < 0.35, random.random() < 0.1
        self._has_given_names = random.random() < 0.3  # in place of initials
        self._name_order = random.choice(("{0} {1}", "{0} {1}", "{1}, {0}"))
        self._quotes = random.choice(("{}", "{}", "{}", "“{}”", "‘{}’", "« {} »", "{}…"))

    def write_ibid(self, work: Cited) -> str:
        """Write a short form of the work that was cited just before."""
        chance = self._random.random
        cue = self.words.ibid
        if chance() < 0.06 and work.families:
            cue = f"{self._write_names(work)}, {cue.lower()}"
        return cue + (self.write_pinpoint(work) if chance() < 0.75 else "")

    def write_short_form(self, work: Cited, note: int, *, after_same_author: bool, has_namesake: bool) -> str:
        """Write a short form of a work that was first cited in `note`. `has_namesake` if its author has another."""
        random = self._random
        if work.reporter and random.random() < 0.7:
            party = random.choice((work.families[0], work.families[0], work.title, work.families[1], ""))
            return f"{party}, {work.reporter} at {random.choice(work.pages)}".lstrip(", ")
        manner = random.choice(self._manners)
        if has_namesake and manner in ("opcit", "name") and random.random() < 0.85:
            manner = "title"
        names = self.words.idem if after_same_author and random.random() < 0.6 else self._write_names(work)
        title = self._quotes.format(self._shorten(work.title))
        if work.reporter:
            text = random.choice((work.title, work.families[0]))
        elif not names or manner == "title alone":
            text = title
        elif manner == "year":
            text = random.choice(("{} {}", "{} ({})", "{}, {}")).format(names, work.year)
        else:
            text = f"{names}{random.choice(',,,,:.')} {title}" if "title" in manner else names
            text += f" ({work.year})" if random.random() < 0.06 else ""
        if "opcit" in manner:
            text += self.words.opcit
        elif "note" in manner:
            text += self.words.note.replace("#", str(note + (random.random() < 0.03)))  # Some are miscounted.
        return text + (self.write_pinpoint(work) if manner == "name" or random.random() < 0.82 else "")

    def write_pinpoint(self, work: Cited) -> str:
        random = self._random
        page = random.choice(work.pages)
        if random.random() < 0.06:
            return random.choice((", ch. #", ", § #", ", para. #", ", fig. #")).replace("#", str(random.randint(1, 20)))
        place = random.choices((f"{page}", f"{page}–{page + 2}", f"{page} f.", f"{page}, {page + 9}"), (12, 5, 1, 1))[0]
        volume = (
            random.choice((", vol. 2", ", II", ", t. 1")) if work.pages.start == 1 and random.random() < 0.06 else ""
        )
        return volume + self.words.page.replace("#", place)

    def frame(self, text: str) -> str:
        """Put a signal before some citations, and a remark after a few."""
        random = self._random
        if random.random() < 0.22:
            is_cue = text.startswith((self.words.ibid, self.words.idem))
            text = f"{random.choice(self._signals)} {text[0].lower() if is_cue else text[0]}{text[1:]}"
        if random.random() < 0.06:
            remarks = (
                " (emphasis added)",
                ", passim",
                " (my translation)",
                ", where the older view is set out at length",
            )
            text = text.rstrip(".") + random.choice(remarks)
        return text

    def _write_names(self, work: Cited) -> str:
        families = [family.upper() if self._has_capitals else family for family in work.families]
        if self._has_initials and families and work.initials:
            given = work.given or f"{work.initials[0]}arin"  # A note may spell out what the full citation abridges.
            families[0] = self._name_order.format(given if self._has_given_names else work.initials, families[0])
        if len(families) > 3 or (len(families) == 3 and self._random.random() < 0.6):
            return f"{families[0]} et al."
        return self.words.conjunction.join(families[: 1 if self._random.random() < 0.05 else 3])

    def _shorten(self, title: str) -> str:
        """Keep the main title, its first words, or a few words from within it."""
        random = self._random
        if (article := _ARTICLE.match(title)) and random.random() < 0.7:
            title = title[article.end() :]
        words = re.split(r"[:.?,(]\s", title)[0].split() or title.split()
        chance = random.random()
        if chance < 0.2 and len(words) <= 12:
            return " ".join(words)
        if chance < 0.35 and (long := [word for word in words if len(word) > 3]):
            start = random.randrange(len(long))
            return " ".join(long[start : start + random.randint(1, 2)]).capitalize()
        words = words[: random.randint(1, 4)]
        while len(words) > 1 and len(words[-1]) <= 3:
            words.pop()
        if random.random() < 0.04:
            words = [f"{word[:4]}." if len(word) > 6 else word for word in words]
        return " ".join(words)
