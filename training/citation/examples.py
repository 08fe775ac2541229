"""Chooses the references that the citation model learns from, and varies them with signals, prose and cuts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from ecrf.datatypes import Example, Span
from training.lists.text import Filler
from training.shared.prose import LANGUAGES, Writer, list_signals, put_before, surround
from training.shared.rendering.pieces import Form
from training.shared.rendering.render import Citation
from training.shared.sources import SHIPPABLE_SETS, Row

# Plain journal articles are most of the data and teach the least, so only these shares of them are kept.
_ARTICLE_SHARES = dict.fromkeys(SHIPPABLE_SETS, 0.8) | dict.fromkeys(("jats-books", "linkedbooks", "scielo"), 0.6)
_OTHER_ARTICLE_SHARE = 0.12
_PROSE_AROUND_ENTRY, _PROSE_AROUND_NOTE = 0.015, 0.35  # the shares that get signal words or prose
_SIGNAL_SHARE = 0.05  # of the references with no prose, real ones too
_CUT_SHARE = 0.08
_OPEN_QUOTE = re.compile(r"[\"“‘«„]")
_PROSE_LINES = 0.04  # lines that cite nothing, for each rendered reference


def choose_rows(rows: Iterable[Row], random: Random) -> list[Row]:
    """Keep every reference but the plain journal articles, and a share of those."""
    return [
        row
        for row in rows
        if not _is_plain_article(row) or random.random() < _ARTICLE_SHARES.get(row["set"], _OTHER_ARTICLE_SHARE)
    ]


def _is_plain_article(row: Row) -> bool:
    labels = {label for _, _, label in row["spans"]}
    return labels >= {"title", "container", "volume", "pages"} and labels.isdisjoint(("editor", "publisher"))


def cut_after_titles(examples: Iterable[Example], random: Random) -> list[Example]:
    """Return a few of the references cut off after their titles, as those of unpublished works are.

    Without them, a long title with nothing after it would pass for prose.
    """
    cut = []
    for example in examples:
        labels = [span.label for span in example.spans]
        if "title" in labels and random.random() < _CUT_SHARE:
            spans = example.spans[: labels.index("title") + 1]
            text = example.text[: spans[-1].end]
            if not _OPEN_QUOTE.search(text):
                cut.append(Example(text + random.choice((".", ".", "")), spans))
    return cut


def add_signal(example: Example, random: Random) -> Example:
    """Put a signal before a few references, and often a note's number before that. Rare signals are drawn as often."""
    if not example.spans or any(map(str.isalnum, example.text[: example.spans[0].start])):
        return example
    if random.random() >= _SIGNAL_SHARE:
        return example
    # Most signals have several words, but most in use have one. "S." and "V." are far more often initials.
    one_word = random.random() < 0.4
    signal = random.choice([each for each in list_signals() if len(each) > 2 and not (one_word and " " in each)])
    signed = put_before(example, f"{signal[0].upper() if random.random() < 0.9 else signal[0]}{signal[1:]} ")
    if example.spans[0].label == "citation-number" or random.random() < 0.6:
        return signed
    number = str(random.randint(1, 120))
    numbered = put_before(signed, number + random.choice((". ", " ")))
    return replace(numbered, spans=(Span("citation-number", 0, len(number)), *numbered.spans))


def add_prose(citations: Sequence[Citation], real: Sequence[Example], random: Random) -> list[Example]:
    """Return the rendered examples, some set in a footnote's prose, followed by lines that cite nothing."""
    examples = [
        surround(citation.example, random, citation.item.get("language"))
        if random.random() < (_PROSE_AROUND_ENTRY if citation.form == Form.ENTRY else _PROSE_AROUND_NOTE)
        else add_signal(citation.example, random)
        for citation in citations
    ]
    return examples + invent_prose(real, int(len(citations) * _PROSE_LINES), random)


def invent_prose(examples: Sequence[Example], count: int, random: Random) -> list[Example]:
    """Invent sentences that have no fields: those of footnotes, and others from the examples' titles and authors."""
    titles, authors = (
        [example.text[start:end] for example in examples for label, start, end, _ in example.spans if label == wanted]
        for wanted in ("title", "author")
    )
    filler = Filler(
        random, [title for title in titles if title.split()], re.findall(r"[A-Z][a-z]{3,}", " ".join(authors))
    )

    def write_note() -> str:
        return Writer(random, random.choice(LANGUAGES)).write_sentences()

    writers = (filler.sentence, filler.sentence, filler.paragraph, filler.lead_in, filler.sign_off, *[write_note] * 2)
    return [Example(random.choice(writers)(), ()) for _ in range(count)]
