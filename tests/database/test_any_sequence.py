"""Any sequence of import, save, set, remove, merge, split and rematch, against a plain model in memory.

The model says which mentions, edits and links exist, and what a user has merged or parted. The rest of the grouping is
left to the matcher, which may also undo its own merges: two files can give one paper two DOIs, and so make two works of
it. It must never undo a user's merge, cross a split, move an id from its founder, or join two papers of its own accord.
"""

import json
import shutil
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import ecrf
from ecrf.database.search import terms
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from tests.database.invented import cited, header, paper

NUMBERS = range(1, 6)
CITING = 20
NEW_TITLES = [paper(number)["title"] for number in (30, 31)]
ALL_RECORDS = [*map(paper, (*NUMBERS, CITING, 30, 31)), *(paper(n, publisher="Fen Press") for n in NUMBERS)]
TERMS = np.unique(terms.make_term_keys(PAPER, ALL_RECORDS))
numbers = st.sampled_from(NUMBERS)
picks = st.integers(0, 99)
extras = st.fixed_dictionaries({}, optional={"note": st.sampled_from("xyz"), "publisher": st.just("Fen Press")})


class Library(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.db = ecrf.Database(self.folder / "a.db")
        self.records = {}  # mention -> record, where a mention is (file name, paper's number)
        self.objects = {}  # live id -> its mentions, in order of arrival
        self.arrivals = []
        self.anchors = {}  # every id that still leads somewhere -> the mention that it follows
        self.edits = []  # (id, key, value)
        self.links = set()  # (citing mention, cited mention)
        self.removed = set()
        self.merged = set()  # the pairs of mentions that a user has merged
        self.parted = set()  # and those that a user has split, both ways round

    def teardown(self):
        self.db.close()
        shutil.rmtree(self.folder)

    def pick(self, number):
        return sorted(self.objects)[number % len(self.objects)]

    def holder(self, mention):
        return next(id_ for id_, mentions in self.objects.items() if mention in mentions)

    def read_objects(self):
        return {each.id: [identify(mention) for mention in each.mentions] for each in self.db}

    def accept_matching(self, records=()):
        """Add or replace mentions, and take their grouping from the database. The invariants then check it."""
        self.arrivals += [mention for mention in records if mention not in self.records]
        self.records.update(records)
        before, self.objects = self.objects, self.read_objects()
        joinable = {pair for each in before.values() for pair in product({n for _, n in each}, repeat=2)}
        joinable |= {(first[1], second[1]) for first, second in self.merged}
        for id_, mentions in self.objects.items():
            papers = {number for _, number in mentions}
            assert len(papers) == 1 or all(any((a, b) in joinable for b in papers - {a}) for a in papers)
            assert id_ not in self.removed
            self.anchors.setdefault(id_, mentions[0])

    @rule()
    def rematch(self):
        assert self.db._store.rematch(PAPER).disputed == ()
        self.accept_matching()
        assert self.db._store.rematch(PAPER) == (0, 0, ())

    @rule(
        name=st.sampled_from(["a.json", "b.json"]),
        entries=st.dictionaries(numbers, extras, min_size=1),
        dot=st.booleans(),
        has_dois=st.booleans(),
    )
    def import_file(self, name, entries, dot, has_dois):
        records = {(name, number): paper(number, **dict(sorted(more.items()))) for number, more in entries.items()}
        for (_, number), record in records.items() if has_dois else ():
            record["DOI"] = f"10.1234/{name[0]}{number}"
        (self.folder / name).write_text(json.dumps([record | {"id": f"k{n}"} for (_, n), record in records.items()]))
        done = self.db.import_file(f"{self.folder}/{'./' * dot}{name}")
        assert done.new_mentions == len(records.keys() - self.records.keys())
        assert done.updated == sum(self.records.get(key, record) != record for key, record in records.items())
        self.accept_matching(records)

    @rule(listed=st.lists(numbers, min_size=1, unique=True), has_header=st.booleans())
    def save(self, listed, has_header):
        name = "paper.pdf" if has_header else "list.txt"
        (path := self.folder / name).touch()
        lister = header(CITING, [], str(path)) if has_header else None
        self.db.add_many([cited(number, number, str(path)) for number in listed], listed_by=lister)
        records = {(name, number): paper(number) for number in listed}
        if has_header:
            self.links |= {((name, CITING), mention) for mention in records}
            records = {(name, CITING): lister.record} | records
        self.accept_matching(records)

    @precondition(lambda self: self.objects)
    @rule(
        which=picks,
        edit=st.sampled_from(
            [("title", title) for title in NEW_TITLES] + [("note", None), ("note", "mine"), ("note", "ours")]
        ),
    )
    def set_field(self, which, edit):
        self.db.set(self.pick(which), dict([edit]))
        if edit[0] == "note":  # It replaces the notes of all the objects that were merged.
            mentions = self.objects[self.pick(which)]
            self.edits = [e for e in self.edits if e[1] != "note" or self.anchors.get(e[0]) not in mentions]
        self.edits.append((self.pick(which), *edit))

    @precondition(lambda self: len(self.objects) > 1)
    @rule(first=picks, second=picks)
    def merge(self, first, second):
        ids = self.pick(first), self.pick(second)
        pairs = set(product(self.objects[ids[0]] + self.objects[ids[1]], repeat=2))
        self.merged |= pairs
        self.parted -= pairs
        survivor, before = self.db.merge(*ids), self.objects
        self.accept_matching()
        assert survivor == self.holder(before[ids[0]][0]) <= min(ids)
        assert all(set(mentions) <= set(self.objects[self.holder(mentions[0])]) for mentions in before.values())

    @precondition(lambda self: any(len(mentions) > 1 for mentions in self.objects.values()))
    @rule(which=picks, position=picks)
    def split(self, which, position):
        merged = [id_ for id_, mentions in self.objects.items() if len(mentions) > 1]
        id_ = merged[which % len(merged)]
        chosen = self.objects[id_][position % len(self.objects[id_])]
        sides = [[chosen], [mention for mention in self.objects[id_] if mention != chosen]]
        self.db.split(id_, [self.objects[id_].index(chosen) + 1])
        staying, leaving = sides if self.anchors[id_] == chosen else sides[::-1]
        [other] = self.read_objects().keys() - self.objects.keys()
        assert self.anchors.setdefault(other, leaving[0]) in leaving
        self.objects |= {id_: staying, other: leaving}
        pairs = {*product(staying, leaving), *product(leaving, staying)}
        self.parted |= pairs
        self.merged -= pairs

    @precondition(lambda self: self.objects)
    @rule(which=picks)
    def remove_object(self, which):
        id_ = self.pick(which)
        assert self.db.remove(id_) == self.forget(set(self.objects[id_]))

    @precondition(lambda self: self.objects)
    @rule(which=picks)
    def remove_source(self, which):
        name = self.objects[self.pick(which)][0][0]
        assert self.db.remove(source=self.folder / name) == self.forget({key for key in self.records if key[0] == name})

    def forget(self, gone):
        before = len(self.objects)
        holders = {id_: self.holder(anchor) for id_, anchor in self.anchors.items()}
        self.objects = {id_: rest for id_, each in self.objects.items() if (rest := [m for m in each if m not in gone])}
        for id_, holder in sorted(holders.items(), key=lambda pair: pair[0] != pair[1]):  # live ids first
            if holder not in self.objects:
                self.removed.add(id_)
                del self.anchors[id_]
            elif self.anchors[id_] in gone:
                self.anchors[id_] = self.objects[id_][0] if id_ == holder else self.anchors[holder]
        self.records = {mention: record for mention, record in self.records.items() if mention not in gone}
        self.arrivals = [mention for mention in self.arrivals if mention not in gone]
        self.links = {link for link in self.links if gone.isdisjoint(link)}
        self.merged, self.parted = ({p for p in pairs if gone.isdisjoint(p)} for pairs in (self.merged, self.parted))
        emptied, left = before - len(self.objects), self.objects
        self.accept_matching()  # An object that was held back by a rival may now have joined another.
        assert all(set(mentions) <= set(self.objects[self.holder(mentions[0])]) for mentions in left.values())
        return emptied, len(gone)

    def edits_of(self, live_id):
        kept = [edit for edit in self.edits if edit[0] in self.anchors]
        own = [(key, value) for id_, key, value in kept if self.anchors[id_] in self.objects[live_id]]
        notes = dict.fromkeys(value for key, value in own if key == "note" and value)
        return dict(own) | ({"note": "; ".join(notes)} if notes else {})

    @invariant()
    def nothing_is_lost(self):
        assert self.read_objects() == self.objects
        assert {identify(m): m.record for each in self.db for m in each.mentions} == self.records
        for each in self.db:
            assert each.edits == (edits := self.edits_of(each.id))
            assert all(each.record.get(key) == value for key, value in edits.items())
            notes = {self.records[mention].get("note") for mention in self.objects[each.id]} - {None}
            assert "note" in edits or set(filter(None, each.record.get("note", "").split("; "))) == notes
            for mention in each.mentions:
                assert mention.parsed or dict(mention.original.fields).get("note") == mention.record.get("note")

    @invariant()
    def the_users_decisions_hold(self):
        assert all(self.holder(first) == self.holder(second) for first, second in self.merged)
        assert all(self.holder(first) != self.holder(second) for first, second in self.parted)

    @invariant()
    def ids_lead_where_they_should(self):
        for id_, anchor in self.anchors.items():
            assert self.db.get(id_).id == self.holder(anchor)
        for id_ in self.removed:
            with pytest.raises(ecrf.EcrfError, match="has been removed"):
                self.db.get(id_)

    @invariant()
    def links_follow(self):
        expected = {(self.holder(citing), self.holder(work)) for citing, work in self.links}
        assert {(each.id, link.id) for each in self.db for link in each.links.get("cites", ())} == expected

    @invariant()
    def the_index_is_consistent(self):
        store = self.db._store
        titles = sorted({record["title"] for record in ALL_RECORDS})
        for title, hits in zip(titles, store.find_similar(PAPER, list(map(fold, titles)), 99), strict=True):
            found = {id_ for id_, score in hits if score > 0.99}
            mentioned = {self.holder(key) for key, record in self.records.items() if record["title"] == title}
            now_edited = {id_ for id_ in self.objects if self.edits_of(id_).get("title") == title}
            # A merge leaves the entries of both sides, even for a title that the other side's edit overrules.
            ever_edited = {
                self.db.get(id_).id for id_, _, value in self.edits if value == title and id_ in self.anchors
            }
            assert mentioned | now_edited <= found <= mentioned | ever_edited
        records = store.read_records(self.objects)
        if ("paper.pdf", CITING) in self.records:  # Its path is added when it is read.
            own = records[self.holder(("paper.pdf", CITING))]
            own.setdefault("custom", {})["file"] = str((self.folder / "paper.pdf").resolve())
        assert records == {each.id: each.record for each in self.db}
        with store.read_transaction() as connection:
            mentions = [mention for each in self.db for mention in each.mentions]
            counted = [mention.record for mention in mentions if mention.corrected or not mention.parsed]
            edits = [map(json.loads, row) for row in connection.execute("SELECT key, value FROM edits")]
            counts = Counter(terms.make_term_keys(PAPER, counted + [{key: value} for key, value in edits if value]))
            assert store.count_terms(PAPER, TERMS).tolist() == [counts[key] for key in TERMS]
            for query in DANGLING:
                assert not connection.execute(query).fetchall(), query


LIVE, MENTIONS = "(SELECT id FROM objects WHERE size)", "(SELECT id FROM mentions)"
DANGLING = [
    *(
        f"SELECT * FROM {table} WHERE mention NOT IN {MENTIONS}"
        for table in ("digests", "originals", "edits", "merges")
    ),
    f"SELECT * FROM links WHERE other NOT IN {MENTIONS} OR (mention AND mention NOT IN {MENTIONS})",
    f"SELECT * FROM apart WHERE object NOT IN {LIVE} OR other NOT IN {LIVE}",
    f"SELECT * FROM doubts WHERE object >= other OR object NOT IN {LIVE} OR other NOT IN {LIVE}",
    "SELECT * FROM documents WHERE digest NOT IN (SELECT digest FROM digests)",
    "SELECT * FROM keys WHERE object IN (SELECT id FROM objects WHERE NOT founder)",
    "SELECT * FROM mentions WHERE 1 != (SELECT count(*) FROM digests WHERE mention = id)",
    "SELECT * FROM objects WHERE size != (SELECT count(*) FROM mentions WHERE object = objects.id)",
]


def identify(mention):
    number = next(n for n in (*NUMBERS, CITING) if paper(n)["title"] == mention.record["title"])
    return Path(mention.source).name, number


TestLibrary = Library.TestCase
TestLibrary.settings = settings(
    max_examples=40, stateful_step_count=25, deadline=None, derandomize=True, phases=[Phase.generate]
)  # Shrinking takes minutes.
