"""`ecrf train`: labelled corpora in, a model file out."""

import math
import os

import click

from ecrf.api import models
from ecrf.atomic import check_writable
from ecrf.cli.arguments import encoding_option, jobs_option, open_database, open_model, refuse_overwriting
from ecrf.cli.messages import progress_bar, report, say
from ecrf.errors import EcrfError
from ecrf.formats.writers.table import format_of
from ecrf.kinds.loading import is_kind_file, open_kind
from ecrf.kinds.registry import KINDS
from ecrf.text.plurals import pluralise

_FEW_EXAMPLES = 100


def _check_penalty(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 <= value < math.inf:
        raise click.BadParameter(f"{value} is not a finite number of 0 or more")
    return value


@click.command(short_help="Make a model from labelled examples.")
@click.argument("kind")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option("--base", metavar="KIND|MODEL", help="Adjust this model, instead of starting from nothing.")
@click.option("--c1", type=float, callback=_check_penalty, help="The L1 penalty: more gives a smaller model.")
@click.option(
    "--c2", type=float, callback=_check_penalty, help="The L2 penalty: more keeps closer to the base, or to 0."
)
@click.option("--max-iterations", type=click.IntRange(1), metavar="N", help="Stop after N passes over the examples.")
@click.option("--db", metavar="DB", help="Also learn how far to trust this database.")
@encoding_option
@jobs_option
def train(
    kind: str,
    corpora: tuple[str, ...],
    output: str,
    base: str | None,
    c1: float | None,
    c2: float | None,
    max_iterations: int | None,
    db: str | None,
    encoding: str | None,
    jobs: int,
) -> int:
    """Train a model on tagged XML, tagged lines or JSON Lines of spans.

    KIND is a shipped kind, such as "citation", or a .toml file that describes your own. That also learns from pages
    whose values are marked with data-label attributes. With --base, the examples may have labels of your own.

    \b
    To teach the shipped model your own references:
      ecrf extract citation references.txt -o corrected.xml
      (move the tags that are wrong)
      ecrf train citation corrected.xml --base citation -o my.ecrf
      ecrf extract my.ecrf more-references.txt
    """
    if kind not in KINDS and not is_kind_file(kind):
        hint = "; to build on a model file, give it as --base" if os.path.isfile(kind) else ""
        raise click.UsageError(f"there is no kind {kind!r}: give {', '.join(KINDS)} or a .toml file{hint}")
    refuse_overwriting(output, [kind, *corpora, *filter(None, [db])])
    if format_of(output) or is_kind_file(output):  # likely a corpus, which would be lost
        raise click.UsageError(f"{output}: the extension is not a model's; give -o a name such as my.ecrf")
    check_writable(output)
    start = None if base is None else open_model(base)
    database = None if db is None else open_database(db)
    open_kind(kind)  # A faulty .toml file is reported once, and not for each corpus.
    examples, failed = [], False
    for path in corpora:
        try:
            examples += models.read_examples(kind, path, encoding=encoding, base=start)
        except EcrfError as error:
            report("error", error)
            failed = True
    if failed:  # a model of the remaining corpora would pass for the one that was asked for
        return 1
    with progress_bar() as progress:
        extractor = models.train(
            kind,
            examples,
            base=start,
            database=database,
            c1=c1,
            c2=c2,
            max_iterations=max_iterations,
            n_jobs=jobs,
            progress=progress,
        )
    extractor.save(output)
    say(f"Trained on {pluralise(len(examples), 'example')} and wrote {output}.")
    if start and (added := [label for label in extractor.labels if label not in start.labels]):
        say(f"Added {pluralise(len(added), 'label')}: {', '.join(added)}.")
    if start is None and kind in KINDS and len(examples) < _FEW_EXAMPLES:
        report("warning", f"so few examples make a weak model; add --base {kind} to build on the shipped one")
    return 0
