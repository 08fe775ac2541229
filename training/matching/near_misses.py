"""Invented pairs of distinct works that have nearly everything in common."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from ecrf.datatypes import Record
from training.matching.copies import invent_doi, shift_year

Pair = tuple[Record, Record]

_PARTS = (" II", ": Part 2", ", Part B", " Revisited", " (Part II)", " (2nd edition)", ": an update", ". 3", ", vol. 2")
_COUNTED = ("Part {}", "type {}", "vitamin {}", "phase {}", "{}")
_COUNTS = (("I", "II"), ("1", "2"), ("A", "B"), ("2003", "2004"), ("D", "E"), ("3", "12"), ("first", "second"))
_ENDINGS = (("amine", "imine"), ("ane", "ene"), ("avir", "ivil"), ("omab", "inib"), ("", "ase"))
_SMALL_WORDS = ("to", "from", "in", "for", "by", "on", "of", "with", "at")
_NOTICES = (
    *("Erratum to: {}", "{} [Erratum]", "{} (vol 12, pg 311, 2004)", "Author Correction: {}", "Retraction note: {}"),
    *("Comment on “{}”", "{} - Reply", "{}: study protocol", "{}: protocol for a randomised trial", "Re: {}"),
    *("{}: rationale and design", "Corrigendum: {}", "{}: the authors respond", "Data from: {}"),
)
_COLUMNS = ("Editorial", "Preface", "Book Reviews", "From the Editor", "Introduction", "Foreword", "Editorial")
_PLACE = (
    "container-title",
    "event-title",
    "volume",
    "issue",
    "page",
    "DOI",
    "PMID",
    "ISBN",
    "number",
    "publisher",
    "URL",
)
_OTHER_SORTS = (
    "dataset",
    "software",
    "webpage",
    "thesis",
    "report",
    "article",
    "book",
    "speech",
    *["paper-conference"] * 3,
)


class NearMisses:
    """Makes near misses of records. Each `make_` method returns a record, perhaps changed, and another work."""

    def __init__(self, random: Random, records: Sequence[Record], lookalikes: Mapping[str, Sequence[str]]) -> None:
        """`lookalikes` maps words to real words that are a letter or two from them."""
        self._random, self._records, self._lookalikes = random, records, lookalikes
        self._words = [word for record in records[::5] for word in record["title"].split() if len(word) > 3]

    def make(self, record: Record) -> Pair:
        """Return a near miss of a random kind."""
        makers: dict[Callable[[Record], Pair], float] = {
            **{self.make_sibling: 44, self.make_neighbour: 9, self.make_notice: 8, self.make_instalment: 14},
            **{self.make_version: 21, self.make_edition: 8, self.make_series: 13, self.make_namesake: 6},
            self.make_repeat: 14,
            self.make_stranger: 14,
        }
        return self._random.choices(list(makers), list(makers.values()))[0](record)

    def make_sibling(self, record: Record) -> Pair:
        """Another paper of the same authors in the same venue, whose title differs in one meaningful way."""
        random, (first, second) = self._random, self._vary_title(record["title"])
        record = record | {"title": first}
        if random.random() < 0.3:  # as in a list that gives no more
            record = drop_keys(record, "volume", "issue", "page", "DOI", "PMID", "abstract", "URL")
        elif random.random() < 0.3:  # two abstracts on one page, which may both have the supplement's DOI
            record = drop_keys(record, "PMID", "abstract") | {"page": f"S{random.randint(2, 400)}", "issue": "Suppl 1"}
            return record, self._move(record, keep=("page", "issue", "DOI")[: random.choice((2, 2, 2, 3))]) | {
                "title": second
            }
        other = self._move(record) | {"title": second}
        return record, drop_keys(other, "page", "DOI", "PMID", "abstract", "URL") if random.random() < 0.2 else other

    def make_neighbour(self, record: Record) -> Pair:
        """Another abstract on the same page, or another chapter, which may carry the DOI of the whole volume."""
        random, stranger = self._random, self._random.choice(self._records)
        if random.random() < 0.25:  # as a reference that prints no title gives it
            record = drop_keys(record, "volume", "issue", "page", "DOI", "PMID") if random.random() < 0.6 else record
            return record, drop_keys(self._move(record), "title")
        kept = ["ISBN", *(["DOI"] if random.random() < 0.3 else [])]
        if random.random() < 0.15:  # two reviews in one column
            kept += ["page", "issue"]
        elif random.random() < 0.7:
            record, kept = record | {"page": str(random.randint(2, 900))}, [*kept, "page", "issue"]
        other = self._move(record, keep=kept) | {"title": stranger["title"]}
        return record, other | _keep(stranger, "author") if random.random() < 0.6 else other

    def make_notice(self, record: Record) -> Pair:
        """An erratum, comment, reply or protocol."""
        random = self._random
        if random.random() < 0.25:  # a letter and the reply below it
            record = record | {"page": str(random.randint(2, 900))}
            other = self._move(record, keep=("page", "issue", "DOI")[: random.randint(2, 3)])
            title = record["title"] + random.choice((" - Reply", " AUTHORS REPLY", ""))
            return record, other | {"title": title} | _keep(random.choice(self._records), "author")
        if random.random() < 0.35:
            record = drop_keys(record, "volume", "issue", "page", "DOI", "PMID", "abstract", "URL")
        return record, self._move(record) | {"title": random.choice(_NOTICES).format(record["title"])}

    def make_instalment(self, record: Record) -> Pair:
        """The next instalment of a regular column, or a paper of the same title elsewhere in the same journal."""
        random = self._random
        if random.random() < 0.5:
            record = record | {"title": random.choice(_COLUMNS)}
        has_fixed_page = random.random() < 0.4 and {"page", "issue", "volume"} <= record.keys()
        if has_fixed_page:
            record = record | {"page": random.choice(("1", "1-2", "1-2", "2", "3-4"))}
        elif random.random() < 0.2:
            record = drop_keys(record, "volume", "issue", "page", "DOI", "PMID", "abstract", "URL")
            record["title"] = random.choice(_COLUMNS)
        other = self._move(record, keep=["page"] if has_fixed_page else [])
        if (key := random.choice(("issue", "issue", "issue", "volume"))) in record:
            other[key] = record[key] + "1"
        if key in record and random.random() < 0.25:
            record, other = (drop_keys(each, "page", "DOI", "PMID") for each in (record, other))
        return record, other

    def make_version(self, record: Record) -> Pair:
        """The same title and authors as a preprint, thesis, data set, meeting abstract or the like."""
        random, stranger = self._random, self._random.choice(self._records)
        sort = random.choice([each for each in _OTHER_SORTS if each != record.get("type")])
        other = drop_keys(record, *_PLACE) | {"type": sort}
        if "volume" in record and random.random() < 0.3:  # an abstract in a supplement
            page = f"{random.choice(('A', 'S', ''))}{random.randint(2, 300)}"
            other |= _keep(record, "type", "container-title", "volume") | {"page": page}
            other |= {"issue": "Suppl 1"} if random.random() < 0.5 else {}
            other |= _keep(stranger, "container-title", "volume") if random.random() < 0.4 else {}
        elif sort == "paper-conference":
            subject = " ".join(random.sample(self._words, 2))
            other |= {"container-title": f"Conference on {subject}"} | _keep(stranger, *random.choice(((), ("page",))))
            if random.random() < 0.5:  # in a table without types
                journal = f"Journal of {random.choice((subject, random.choice(self._words)))}"
                record, other = drop_keys(record, "type") | {"container-title": journal}, drop_keys(other, "type")
        else:
            other |= _keep(stranger, "publisher", "URL")
        if random.random() < 0.4:
            other["DOI"] = invent_doi(random, "10.4444")
        if random.random() < 0.5:
            other["issued"] = shift_year(record, random.choice((-1, -1, -2, -3)))
        return record, other

    def make_repeat(self, record: Record) -> Pair:
        """The same title and authors at another meeting or in another journal."""
        stranger = self._random.choice(self._records)
        other = drop_keys(record, *_PLACE) | _keep(stranger, "container-title", "volume", "issue", "page")
        if self._random.random() < 0.5:
            other = drop_keys(other, "volume", "issue", "page")
        if self._random.random() < 0.4:
            form = self._random.choice(("{} Conference on Information Systems", "Journal of {}", "{:.5}"))
            record, other = (
                each | {"container-title": form.format(self._random.choice(self._words))} for each in (record, other)
            )
        return record, other | {"issued": shift_year(record, self._random.choice((0, 0, 1)))}

    def make_edition(self, record: Record) -> Pair:
        """Another edition, volume or chapter of a book, or a chapter that is named after it."""
        random = self._random
        book = drop_keys(record, *_PLACE) | {"type": "book", "publisher": "Ouse Press", "ISBN": self._invent_isbn()}
        if random.random() < 0.2:
            chapter = {"type": "chapter", "container-title": record["title"], "page": "1-20"}
            return book, book | chapter | _keep(random.choice(self._records), *random.choice(((), ("author",))))
        key = random.choice(("edition", "edition", "volume", "chapter-number"))
        if key != "edition" or random.random() < 0.5:
            book[key] = str(random.randint(1, 2))
        other = book | {key: str(random.randint(3, 9))}
        if key != "chapter-number":
            other |= {"ISBN": self._invent_isbn(), "issued": shift_year(book, random.choice((0, 0, 1, 2, 4, 7)))}
        return (
            (book, other)
            if random.random() < 0.5
            else (drop_keys(book, "ISBN"), drop_keys(other, "ISBN", *random.choice(((), (), ("issued",)))))
        )

    def make_series(self, record: Record) -> Pair:
        """Another report, ruling, web page or newspaper column of the same name, with another day, number or URL."""
        random, year = self._random, record["issued"]["date-parts"][0][0]
        first = _keep(record, "title", "author", "issued") | {
            "type": random.choice(("report", "webpage", "legal_case", "book"))
        }
        if random.random() < 0.3:
            first |= {"type": "article-newspaper"} | _keep(record, "container-title")
        first = drop_keys(first, "author") if random.random() < 0.3 else first
        second = dict(first)
        for key in random.sample(
            ("issued", "issued", "issued", "number", "URL", "year", "year"), random.choice((1, 1, 2))
        ):
            for place, each in enumerate((first, second)):
                day = [year, random.randint(2, 6) + 6 * place, random.randint(2, 28)][: random.choice((2, 3, 3, 3))]
                each |= {
                    "issued": {"issued": {"date-parts": [day]}},
                    "year": {"issued": {"date-parts": [[year + place]]}},
                    "number": {"number": f"TR-{year}-{place + 1}"},
                    "URL": {"URL": f"https://agency.example/{random.getrandbits(32)}"},
                }[key]
        if random.random() < 0.3:
            second |= _keep(record, "container-title", "volume", "page")
        return first, second

    def make_namesake(self, record: Record) -> Pair:
        """Other people's work of the same title, such as a review of it."""
        stranger = self._random.choice(self._records)
        if self._random.random() < 0.5:
            return record, self._move(record) | _keep(stranger, "author")
        return record, stranger | {"title": record["title"], "issued": shift_year(record, self._random.randint(0, 2))}

    def make_stranger(self, record: Record) -> Pair:
        """Other people's work whose title has a phrase of this one's."""
        random, stranger = self._random, self._random.choice(self._records)
        words, others = record["title"].split(), stranger["title"].split()
        start, place = random.choice((0, random.randrange(len(words)) // 2)), random.randint(0, len(others))
        phrase = words[start : start + random.randint(len(words) // 2 + 1, len(words))]
        title = " ".join([*others[:place], *phrase, *others[place + random.randint(0, len(phrase)) :]])
        return record, drop_keys(stranger, *random.choice(((), ("author",)))) | {"title": title}

    def _vary_title(self, title: str) -> tuple[str, str]:
        """Return two titles that differ in their meaning."""
        random, words = self._random, title.split()
        place = random.choice([index for index, word in enumerate(words) if len(word) > 3] or [0])
        word, new = (
            words[place],
            random.choice([each for each in random.sample(self._words, 5) if each != words[place]]),
        )

        def put(*pair: str) -> tuple[str, str]:
            first, second = (" ".join([*words[:place], each, *words[place + 1 :]]) for each in pair)
            return first, second

        changes = {"word": 7, "words": 3, "lookalike": 5, "inserted": 2.5, "negated": 3, "counted": 4, "part": 3}
        changes |= {
            "small word": 2,
            "subtitles": 3,
            "order": 1.5,
            "names": 1,
            "sign": 0.5,
            "compounds": 3,
            "ending": 0.7,
        }
        match random.choices(list(changes), list(changes.values()))[0]:
            case "words":
                return title, self._vary_title(put(word, new)[1])[1]
            case "lookalike" if places := [i for i, each in enumerate(words) if each.lower() in self._lookalikes]:
                word = words[place := random.choice(places)]
                return put(word, random.choice(self._lookalikes[word.lower()]))
            case "inserted":
                return put(word, f"{new} {word}")
            case "negated":
                return put(word, random.choice(("non-", "not ", "un", "no ", "anti-")) + word)
            case "counted":
                form = random.choice(_COUNTED)
                return put(*(f"{word} {form.format(count)}" for count in random.choice(_COUNTS)))
            case "part":
                return title, title + random.choice(_PARTS)
            case "small word":
                return put(*(f"{word} {small} {new}" for small in random.sample(_SMALL_WORDS, 2)))
            case "subtitles":
                return tuple(f"{title}: {' '.join(random.sample(self._words, random.randint(1, 4)))}" for _ in "ab")
            case "names":
                people = (random.choice(self._records).get("author", [{}])[0].values() for _ in "ab")
                return tuple(f"{title} v. {' '.join(map(str, names))}" for names in people)
            case "order":
                return put(f"{word} into {new}", f"{new} into {word}")
            case "sign":
                return put("C", "C++")
            case "compounds":  # two terms that no dictionary has
                return put(*(f"{word.lower()}{ending}" for ending in random.choice(_ENDINGS)))
            case "ending":
                return title, f"{title} {new}"
        return put(word, new)

    def _move(self, record: Record, keep: Sequence[str] = ()) -> Record:
        """Return a record with the pages and identifiers of another work in the same venue, but for those to `keep`."""
        random, first = self._random, self._random.randint(2, 2000)
        new = {
            "page": f"{first}-{first + random.randint(1, 20)}" if "-" in record.get("page", "") else str(first),
            "DOI": invent_doi(random, record.get("DOI", "")),
            "PMID": str(random.getrandbits(24)),
            "URL": f"https://publisher.example/{random.getrandbits(32)}",
            "abstract": random.choice(self._records)["title"] * 9,
            "ISBN": self._invent_isbn() if record.get("type") == "book" else record.get("ISBN"),
            "number": str(first),
        }
        keep = [*keep, *(key for key, chance in (("number", 0.5), ("URL", 0.1)) if random.random() < chance)]
        if "page" not in keep and random.random() < 0.45:  # in a later issue
            new["issue"] = str(random.randint(1, 12))
            if random.random() < 0.5:
                new |= {"issued": shift_year(record, years := random.choice((1, 1, 2, 3)))}
                new |= {"volume": str(int(record["volume"]) + years)} if record.get("volume", "").isdecimal() else {}
        return record | {key: value for key, value in new.items() if key in record and key not in keep}

    def _invent_isbn(self) -> str:
        return f"978{self._random.randrange(10**10):010}"


def _keep(record: Record, *keys: str) -> Record:
    return {key: record[key] for key in keys if key in record}


def drop_keys(record: Record, *keys: str) -> Record:
    """Return a copy of a record without these keys."""
    return {key: value for key, value in record.items() if key not in keys}
