"""`ecrf evaluate`: how well a model labels a corpus."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from ecrf.api import models
from ecrf.cli.arguments import database_option, encoding_option, open_database, open_model
from ecrf.cli.corpora import read_corpora
from ecrf.cli.messages import progress_bar
from ecrf.text.printable import make_printable

if TYPE_CHECKING:
    from ecrf.datatypes import Span
    from ecrf.extraction.metrics import Evaluation, Mistake


@click.command(short_help="Score a model on labelled examples.")
@click.argument("model", metavar="KIND|MODEL")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--errors", type=click.IntRange(0), default=5, metavar="N", help="Show the N worst errors. Default: 5.")
@click.option(
    "-f",
    "--format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="A table in percent (the default), or one JSON object with scores from 0 to 1.",
)
@database_option
@encoding_option
def evaluate(
    model: str, corpora: tuple[str, ...], errors: int, format: str, db: str | None, encoding: str | None
) -> int:
    """Compare a model's labels with those of tagged XML, tagged lines, JSON Lines of spans or labelled pages.

    \b
    Example:
      ecrf evaluate my.ecrf held-out.xml --errors 20
    """
    extractor = open_model(model)
    database = None if db is None else open_database(db)
    examples, failed = read_corpora(extractor, corpora, encoding)
    if examples:
        with progress_bar() as progress:
            evaluation = models.evaluate(extractor, examples, database=database, progress=progress)
        if format == "json":
            print(json.dumps(evaluation.to_dict(errors=errors)))
        else:
            print("\n".join(_render_table(evaluation, errors)))
    return 1 if failed else 0


def _render_table(evaluation: Evaluation, errors: int) -> Iterator[str]:
    yield f"examples           {evaluation.examples:>7,}"
    yield f"word accuracy      {evaluation.word_accuracy:>7.1%}"
    yield f"instance accuracy  {evaluation.instance_accuracy:>7.1%}  every word right"
    yield f"field F1           {evaluation.field_f1:>7.1%}"
    yield f"whole records      {evaluation.whole_records:>7.1%}  every field right"
    yield ""
    width = max(map(len, ["label", *evaluation.labels]))
    headings = ("words", "accuracy", "precision", "recall", "F1", "fields", "field F1")
    yield "label".ljust(width) + "".join(f"{heading:>10}" for heading in headings)
    for label, scores in evaluation.labels.items():
        by_word = (scores.word_accuracy, scores.precision, scores.recall, scores.f1)
        shares = "".join(f"{100 * share:>10.1f}" for share in by_word)
        if not scores.words and scores.word_accuracy == 1:  # No word has it or was given it, as the issue of "27(2)".
            shares = f"{'-':>10}" * len(by_word)
        yield f"{label:<{width}}{scores.words:>10,}{shares}{scores.fields:>10,}{100 * scores.field_f1:>10.1f}"
    if worst := evaluation.errors[:errors]:
        yield ""
        yield f"Worst errors ({len(worst):,} of {len(evaluation.errors):,})"
        for mistake in worst:
            yield from map(make_printable, _describe(mistake))


def _describe(mistake: Mistake) -> Iterator[str]:
    """Yield the text, and then only the fields that differ."""

    def fields(spans: Iterable[Span]) -> list[tuple[str, str]]:
        # Spans may differ in the punctuation at their ends and still be the same field.
        return [(span.label, mistake.text[span.start : span.end]) for span in spans]

    def words(field: tuple[str, str]) -> tuple[str, str]:
        return field[0], "".join(filter(str.isalnum, field[1]))

    expected, found = fields(mistake.expected), fields(mistake.found)
    shared = set(map(words, expected)) & set(map(words, found))
    yield ""
    yield f"{mistake.origin}: {mistake.text}"
    for heading, side in (("expected", expected), ("found", found)):
        for label, value in (field for field in side if words(field) not in shared):
            yield f"  {heading:<9} {label}: {value}"
