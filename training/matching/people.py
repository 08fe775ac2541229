"""Fits the weights with which people are matched.

Real: the names, papers and co-authors, which are DBLP's, and the pairs of similar names. Two mentions of one name in
DBLP are taken for one person, and mentions of two names for two people.

Simulated: every affiliation, address, telephone number and home page; the printing of names as initials, nicknames and
slips; namesakes, who are made by giving one person's name to another; and how often each sort of pair occurs. That mix
is cautious. It has far more namesakes in one circle or department than the world has, since a wrong merge costs more
than a missed one. So the probabilities are calibrated for the mix, and understate the chance that two mentions of a
rare name are one person.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from ecrf.database.matching.schema import CONTEXT
from ecrf.datatypes import Record
from ecrf.schemas.person import PERSON
from ecrf.text.folding import fold
from training.homepage.facts import SUBJECTS, TOWNS, FactInventor
from training.matching.fitting import Example, fit_model
from training.matching.values import abbreviate_name, mistype
from training.shared.sources import read_dblp

Pair = tuple[Record, Record, bool]

_PAIRS_OF_A_SORT = 3500
_MAX_AUTHORS = 12
# The weight of each sort of pair. In the first three, the two mentions are of one person.
_MIX = {
    "two papers": 30,
    "copies of a paper": 7,
    "one page": 4,  # Both are co-authors of the person whose page lists the papers.
    "namesake": 34,
    "namesake in the institution": 5,
    "namesake in the circle": 1,  # one who wrote with the same co-author
    "similar name": 300,
    "similar name in the department": 12,
    "similar name in the circle": 22,
    "similar name on the paper": 1,
    "colleague in the department": 5,
    "colleague on the paper": 5,
}
_MATCHES = ("two papers", "copies of a paper", "one page")
_COUNTRIES = ("USA", "China", "USA", "Germany")
_POSITIONS = ("Professor", "Associate Professor", "Assistant Professor", "PhD student")
# The chance that each source prints a detail.
_DETAILS = {
    "reference": {},
    "header": {"affiliation": 0.9, "email": 0.5, "address": 0.3, "phone": 0.06, "fax": 0.03, "url": 0.05},
    "homepage": {"affiliation": 0.9, "email": 0.7, "address": 0.4, "phone": 0.5, "fax": 0.2, "url": 0.3}
    | {"designation": 0.8, "office": 0.4},
}


class _Post(NamedTuple):
    """Where a person works."""

    town: str
    institution: str
    subject: str
    mailbox: str  # also seeds the person's other details


class _Simulator:
    """Draws pairs of mentions from the authors of some papers."""

    def __init__(self, papers: Sequence[Sequence[str]], random: Random, *, held_out: bool) -> None:
        self.papers, self.random = papers, random
        self.written = defaultdict(list)  # the papers of each name
        for paper, names in enumerate(papers):
            for name in names:
                self.written[name].append(paper)
        self.alike = defaultdict(list)  # names by their initial and family name
        for name in self.written:
            self.alike[name[0], name.split()[-1]].append(name)
        is_usable = {name: (crc32(name.split()[-1].encode()) % 5 == 0) == held_out for name in self.written}
        self.names = [name for name, papers in self.written.items() if len(papers) > 1 and is_usable[name]]
        self.confusable = [name for name in self.names if len(self.alike[name[0], name.split()[-1]]) > 1]

    def draw_pair(self, sort: str) -> Pair | None:
        """Return a pair of one sort, or None if the person who was drawn gives none."""
        random = self.random
        name = random.choice(self.confusable if "similar" in sort else self.names)
        paper, other_paper = random.sample(self.written[name], 2)
        other = printed = name
        if "similar" in sort:
            other = printed = random.choice([each for each in self.alike[name[0], name.split()[-1]] if each != name])
        if sort == "copies of a paper":
            other_paper = paper
        elif sort.endswith("on the paper"):
            other, other_paper = random.choice(self.papers[paper]), paper
        elif sort.endswith("circle"):
            other_paper = random.choice(self.written[link := random.choice(self.papers[paper])])
            other = random.choice(self.papers[other_paper])
            if link in (name, other) or name in self.papers[other_paper]:
                return None
        elif sort not in _MATCHES:
            other = other if "similar" in sort else random.choice(self.names)
            other_paper = random.choice(self.written[other])
        printed = other if "colleague" in sort else printed
        shares_coauthor = len({*self.papers[paper]} & {*self.papers[other_paper]} - {name, other}) > 0
        if (other == name) != (sort in _MATCHES) or (sort == "one page" and not shares_coauthor):
            return None
        post = self._draw_post(name)
        posts = post, self._draw_second_post(sort, post, printed)
        sources = random.choices(list(_DETAILS), (6, 1, 0) if sort == "one page" else (4, 6, 2), k=2)
        first = self._print_mention(name, name, paper, posts[0], sources[0])
        second = self._print_mention(other, printed, other_paper, posts[1], sources[1])
        if sort == "one page" or (shares_coauthor and random.random() < 0.03):
            first[CONTEXT]["page"] = second[CONTEXT]["page"] = 1
        return first, second, sort in _MATCHES

    def _draw_post(self, name: str) -> _Post:
        random, town = self.random, self.random.choice(TOWNS)
        forms = ("University of {}", "{} University", "{} State University", "{} Institute of Technology", "{} Labs")
        mailbox = f"{fold(name.split()[-1]).replace(' ', '')}{random.randrange(1000)}"
        return _Post(town, random.choice(forms).format(town), random.choice(SUBJECTS), mailbox)

    def _draw_second_post(self, sort: str, post: _Post, name: str) -> _Post:
        new, chance = self._draw_post(name), self.random.random()
        if sort in _MATCHES:  # People move, and a few change their department or mailbox.
            moved = new._replace(mailbox=post.mailbox)
            changes = (post, moved, post._replace(subject=new.subject), post._replace(mailbox=new.mailbox))
            return post if sort == "copies of a paper" else self.random.choices(changes, (64, 30, 5, 1))[0]
        if sort.endswith("department") or (sort.endswith(("circle", "paper")) and chance < 0.5):
            # A group may share a mailbox, and a header's address is often attached to the wrong author.
            return post if chance < (0.25 if "colleague" in sort else 0.005) else post._replace(mailbox=new.mailbox)
        return post._replace(subject=new.subject, mailbox=new.mailbox) if sort.endswith("institution") else new

    def _print_mention(self, author: str, name: str, paper: int, post: _Post, source: str) -> Record:
        """Return the record that a source gives of an author of a paper, who goes by `name`."""
        random = self.random
        has_initials = random.random() < {"reference": 0.6, "header": 0.15, "homepage": 0}[source]

        def print_name(name: str) -> str:
            if random.random() < 0.02:
                first, *rest = name.split()
                name = mistype(name, random) if random.random() < 0.5 else " ".join([f"{first[:3]}y", *rest])
            return abbreviate_name(name) if has_initials else name

        record: Record = {"name": [print_name(name)], CONTEXT: {}}
        if source != "homepage":
            coauthors = [print_name(each) for each in self.papers[paper] if each != author]
            record[CONTEXT] = {"paper": paper + 1, "coauthor": coauthors}
        if printed := [key for key, chance in _DETAILS[source].items() if random.random() < chance]:
            details = self._print_details(post, is_split=source == "homepage")
            record |= {key: details[key] for key in printed}
        return record

    def _print_details(self, post: _Post, *, is_split: bool) -> Record:
        random = self.random
        own, shared = (FactInventor(Random(seed)) for seed in (str(post), post.institution + post.subject))
        unit = random.choice(("Department of {}", "Dept. of {}", "{} Department")).format(post.subject)
        institution = post.institution.replace("University", random.choice(("University", "University", "Univ.")))
        parts = [unit] * (random.random() < 0.75) + [institution] + [post.town] * (random.random() < 0.4)
        host = f"{fold(post.institution).replace(' ', '')}.example"
        street, switchboard, fax = shared.address()[0], shared.digits(10), shared.digits(10)
        has_work_mail = crc32(post.mailbox.encode()) % 5 > 0
        country = _COUNTRIES[len(post.town) % len(_COUNTRIES)]
        return {
            "affiliation": parts[:2] if is_split else [random.choices((", ", " "), (9, 1))[0].join(parts)],
            "email": [f"{post.mailbox}@{host if has_work_mail and random.random() < 0.9 else 'post.example'}"],
            "address": [", ".join([street, post.town, country][random.randrange(3) :])],
            "phone": [random.choices((own.digits(10), switchboard), (1, 1))[0]],
            "fax": [fax],
            "url": [f"https://{host}/{random.choices((f'~{post.mailbox}', ''), (7, 3))[0]}"],
            "designation": [random.choice((own.pick(*_POSITIONS), random.choice(_POSITIONS)))],
            "office": [own.room()],
        }


def simulate_pairs(data: Path, *, held_out: bool = False) -> Iterator[tuple[Pair, float]]:
    """Yield pairs of mentions, each with its weight in the mix. A fifth of the family names are `held_out`."""
    authors = ([name for name in paper["authors"] if " " in name] for paper in read_dblp(data))
    papers = [names for names in authors if 0 < len(names) <= _MAX_AUTHORS]
    simulator = _Simulator(papers, Random(held_out), held_out=held_out)
    for sort, share in _MIX.items():
        count = _PAIRS_OF_A_SORT * (4 if sort == "two papers" else 1)
        for pair in islice(filter(None, map(simulator.draw_pair, repeat(sort))), count):
            yield pair, share * _PAIRS_OF_A_SORT / count / 10


def fit(data: Path) -> dict[str, Any]:
    """Return the parameters of the model of people."""
    examples = [
        Example(PERSON.compare(PERSON.profile(a, parsed=True), PERSON.profile(b, parsed=True)), match, weight)
        for (a, b, match), weight in simulate_pairs(data)
    ]
    return fit_model(examples, hidden=4, starts=1, penalty=0.3)
