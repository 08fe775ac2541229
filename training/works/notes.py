"""Retrain the model that finds the works in a document's notes: python -m training.works.notes DATA

Its texts have longer and more varied prose than those of `texts`, and more often cite nothing.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ecrf.crf.model_file import write_model
from ecrf.kinds.citation.works.model import NOTE_MODEL_PATH, load_splitter
from ecrf.kinds.citation.works.note_features import NOTE_FEATURES, read_sentence_words
from ecrf.text.typography import mend
from training.notes.train import list_train_papers, read_without_lists
from training.shared.prose import LANGUAGES, Writer, guess_language
from training.works.citing import Citation
from training.works.texts import Text, Texts, tidy_parts
from training.works.train import fit_chain, load_pools

TEXT_COUNT = 36_000
_SENTENCE_BREAK = re.compile(r"(?<=[a-z)\]]{3}\.) (?=[A-Z])")
_CITATION_OR_DEBRIS = re.compile(r"https?:|www\.|doi|DOI|\d{4} ?[;,)] ?\d+ ?[:(,]|\b(?:pp?|[Vv]ol)\. ?\d|[Cc]ite this")
_WORD = re.compile(r"[^\W\d_]{2,}")


def read_real_sentences(data: Path) -> Iterator[str]:
    """Read the sentences of the train papers, leaving out those that may hold a citation."""
    for path in list_train_papers(data):
        for page in read_without_lists(path):
            for _, rows in groupby(page.rows, lambda row: row.paragraph):
                for sentence in _SENTENCE_BREAK.split(mend("\n".join(row.text for row in rows))):
                    is_whole = sentence[:1].isupper() and sentence.endswith(".") and 30 < len(sentence) < 350
                    if is_whole and not _CITATION_OR_DEBRIS.search(sentence):
                        yield sentence


class Notes:
    """A seeded generator of notes, without their marks."""

    def __init__(self, texts: Texts, sentences: Sequence[str]) -> None:
        self._texts, self._random, self._sentences = texts, texts.random, sentences
        self._titles: dict[str, list[list[str]]] = {language: [] for language in LANGUAGES}
        citations = (citation for pool in texts.pools for citation in pool)
        for title in sorted({text for citation in citations for text, role in citation.pieces if role == "title"}):
            if len(words := _WORD.findall(title)) > 3 and not title.isupper() and not title.istitle():
                self._titles[guess_language(title)].append(words)

    def draw(self) -> Text:
        language = self._random.choices(LANGUAGES, (7, 3, 5, 2, 1.5, 1.5))[0]
        parts: list[Citation | str]
        if self._chance(0.1):
            parts = [self._write("remark", language), f" {self._write_prose(language)}" * self._chance(0.2)]
        elif self._chance(0.12):
            parts = [self._write_prose(language)]
        else:
            parts = self._write_citations(language)
            while self._chance(0.12):
                parts += [" ", *self._write_citations(language)]
            if self._chance(0.17):
                parts.insert(0, self._write_prose(language) + " ")
            if self._chance(0.15):
                parts.append(
                    " " + (self._write_prose(language) if self._chance(0.9) else self._write("pointer", language))
                )
        return Text("note", tidy_parts(parts))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _write(self, rule: str, language: str) -> str:
        return self._texts.forms.write(rule, f"remarks_{language}")

    def _write_citations(self, language: str) -> list[Citation | str]:
        """Write one or more citations, with what leads up to them."""
        texts, choice = self._texts, self._random.choice
        if self._chance(0.5):
            return texts.write_footnote(language)
        if self._chance(0.1):
            return choice([texts.write_item, texts.write_lookalike])()
        if self._chance(0.1):
            address = texts.forms.draw("address", language)
            opening, closing = choice([(": ", ""), (": ", "."), (" ", "."), (" (", ")."), (" <", ">.")])
            return [(self._write_clause(language) + opening) * self._chance(0.8), address, closing]
        parts: list[Citation | str] = []
        if self._chance(0.25):
            parts.append(self._write("lead", language) + " ")
        elif self._chance(0.3):
            parts.append(self._write_clause(language, self._random.randint(1, 3)) + choice([": ", ": ", " ", ", "]))
        elif self._chance(0.3):
            parts.append(Writer(self._random, language).write_opening())
        for _ in range(choice([1, 1, 1, 2, 3])):
            if self._chance(0.45):
                citation = texts.forms.draw(
                    choice(["document"] * 7 + ["oral", "unpinned", "unpinned"]), f"remarks_{language}"
                )
            else:
                citation = choice(texts.notes if texts.notes and self._chance(0.6) else choice(texts.pools))
            parts += [citation.without_stop(), choice(["; ", "; ", ". "])]
        return [*parts[:-1], "."]

    def _write_prose(self, language: str) -> str:
        sentences = []
        for _ in range(self._random.choice([1, 1, 1, 2, 2, 3])):
            if self._sentences and self._chance(0.6 if language == "en" else 0.1):
                sentences.append(self._random.choice(self._sentences))
            elif self._chance(0.2):
                sentences.append(Writer(self._random, language).write_sentences())
            else:
                sentences.append(self._write_clause(language, self._random.randint(2, 8)) + ".")
        return " ".join(sentences)

    def _write_clause(self, language: str, length: int = 3) -> str:
        """Join bits of titles, names and figures with sentence words, into nonsense that looks like prose."""
        random, choice = self._random, self._random.choice
        sentence_words = read_sentence_words()[language if self._chance(0.85) else choice(list(read_sentence_words()))]
        words: list[str] = []
        for index in range(length):
            if index or self._chance(0.5):
                words += random.choices(sentence_words, k=choice([1, 1, 2, 2, 3]))
            title = choice(self._titles[language] or self._titles["en"])
            start = random.randrange(len(title))
            bit = " ".join(title[start : start + random.randint(1, 5)])
            bit = bit if language == "de" or self._chance(0.2) else bit.lower()
            if self._chance(0.22):
                bit += " " + self._write(
                    choice(["person", "person", "year", "year", "date", "page", "place", "body"]), language
                )
            words.append(
                choice(["{}"] * 16 + ["({})", "“{}”", "»{}«"]).format(bit)
                + choice([""] * 12 + [",", ",", ",", ";", ":"])
            )
        if length == 1 or self._chance(0.3):
            words.append(choice(sentence_words))
        clause = " ".join(words).rstrip(",;:")
        return clause[0].upper() + clause[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    data = parser.parse_args().data
    notes = Notes(Texts(*load_pools(data), seed=0), list(read_real_sentences(data)))
    write_model(
        NOTE_MODEL_PATH, {}, fit_chain(notes.draw, TEXT_COUNT, load_splitter().lexicon, NOTE_FEATURES).to_arrays()
    )


if __name__ == "__main__":
    main()
