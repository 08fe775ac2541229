"""`ecrf dedupe`."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, TextIO

import click

from ecrf.api.folders import list_libraries
from ecrf.cli import arguments
from ecrf.cli.messages import is_watched, report, say
from ecrf.errors import InputError
from ecrf.text.plurals import pluralise

if TYPE_CHECKING:
    from ecrf.api.dedupe import Deduplicated

_SIDE_EXTENSIONS = {"--report": (".html", ".htm", ""), "--pairs": (".csv", ".txt", "")}


@click.command(short_help="Remove the duplicates from the exports of a search.")
@click.argument("files", metavar="FILE|DIR...", nargs=-1, required=True)
@arguments.output_option
@arguments.format_option
@click.option("--sources", is_flag=True, help="Name in the output the files that each work came from.")
@click.option("--report", "page", metavar="FILE", help="Write an HTML page of what was removed and what is in doubt.")
@click.option("--pairs", metavar="FILE", help="Write the pairs in doubt as a CSV table, to fill in with a spreadsheet.")
@click.option("--answers", metavar="FILE", multiple=True, help="Follow a table that is filled in. May be repeated.")
@click.option("--from", "origin", metavar="FORMAT", help="The files' format, such as ris or csv. Default: by content.")
@arguments.encoding_option
@arguments.jobs_option
@arguments.scheduler_option
def dedupe(
    files: tuple[str, ...],
    output: str | None,
    format: str | None,
    sources: bool,
    page: str | None,
    pairs: str | None,
    answers: tuple[str, ...],
    origin: str | None,
    encoding: str | None,
    jobs: int,
    scheduler: str | None,
) -> int:
    """Make one file without duplicates from the exports of several databases, and print the counts for PRISMA.

    It reads BibTeX, RIS, CSL-JSON, JSON Lines, tables and workbooks, and the exports of PubMed, EndNote, Web of Science
    and DBLP. Both records of a pair that is in doubt are kept, until you answer that they are the same.

    \b
    Examples:
      ecrf dedupe pubmed.nbib embase.ris scopus.csv -o unique.ris --report report.html --pairs pairs.csv
      ecrf dedupe pubmed.nbib embase.ris scopus.csv -o unique.ris --answers pairs.csv
    """
    from ecrf.api import dedupe as library  # Listing the commands needs no reader of libraries.
    from ecrf.formats.pair_table import check_replaceable, read_pair_table

    destination, format = arguments.choose_output(output, format)
    origin = origin and origin.lower()
    with arguments.as_usage():
        library.check_formats(origin, format)
    if "-" in (*files, *answers, page, pairs):
        raise click.UsageError("only the output can be a stream; give the name of a file instead of -")
    files = tuple(list_libraries(files, encoding))
    _check_destinations({"-o": destination, "--report": page, "--pairs": pairs}, files, answers)
    if pairs is not None:
        check_replaceable(pairs, read_pair_table(*answers))

    with arguments.choose_executor(jobs, scheduler) as executor:
        on_error = partial(report, "error")
        result = library.dedupe(
            files, answers=answers, format=origin, encoding=encoding, executor=executor, on_error=on_error
        )
    if result.records and any(source.failure and not source.records for source in result.sources):
        raise InputError("nothing was written, since a whole search would be missing; mend that file or leave it out")
    is_whole = not any(source.damaged or source.failure for source in result.sources)
    if not result.records:
        if is_whole:
            raise InputError("the files hold no records, so nothing was written; check that they are the exports")
        return 1
    if page is not None:
        result.write_report(page)
    if pairs is not None:
        result.write_pairs(pairs)
    result.write(destination, format=format, sources=sources)  # last, since a pipe may be closed
    if not isinstance(destination, str):
        destination.flush()  # so that a terminal shows the counts last
    _say_counts(result, has_answers=bool(answers))
    if is_watched() and (written := [path for path in (destination, page, pairs) if isinstance(path, str)]):
        say(f"Wrote {', '.join(written)}.")
    _say_next_step(result, page, pairs)
    return 0 if is_whole else 1


def _check_destinations(
    options: dict[str, str | TextIO | None], files: tuple[str, ...], answers: tuple[str, ...]
) -> None:
    """Refuse, before any work, a file to write that is an input or another output, or that cannot be written."""
    from ecrf.api.dedupe import refuse_pair_table
    from ecrf.atomic import check_writable

    taken: dict[str, str] = {}
    for option, destination in options.items():
        if destination is None:
            continue
        arguments.refuse_overwriting(destination, files if option == "--pairs" else files + answers)
        if isinstance(destination, str):
            if option != "-o":
                _check_side_file(option, destination, options["-o"])
            first = taken.setdefault(os.path.normcase(os.path.realpath(destination)), option)
            if first != option and (os.path.isfile(destination) or not os.path.exists(destination)):
                raise click.UsageError(f"{first} and {option} both name {destination}; give each a file of its own")
            check_writable(destination)
            if option != "--pairs":
                refuse_pair_table(destination)


def _check_side_file(option: str, path: str, output: str | TextIO | None) -> None:
    """Refuse a name that is meant for another file, such as the first export in `--report *.ris`."""
    extension = os.path.splitext(path)[1].lower()
    if extension not in _SIDE_EXTENSIONS[option]:
        raise click.UsageError(f"{option} needs a file that ends in {_SIDE_EXTENSIONS[option][0]}, and not {path}")
    try:
        arguments.refuse_overwriting(path, [output] if output else [])
    except click.UsageError:
        raise click.UsageError(f"the output and {option} both name {path}; give each a file of its own") from None


def _say_counts(result: Deduplicated, *, has_answers: bool) -> None:
    lines = []
    for source in result.sources:
        faults = [f"{pluralise(source.damaged, 'entry')} could not be read"] if source.damaged else []
        if source.failure:
            faults.append("the rest could not be read")
        lines.append((source.records, f"from {source.source}" + (f" ({'; '.join(faults)})" if faults else "")))
    totals = [
        (result.records, "record", "identified"),
        (result.duplicates, "duplicate", "removed"),
        (len(result.works), "record", "left"),
        (len(result.doubts), "pair", "in doubt"),
    ]
    if result.versions:
        totals.append((len(result.versions), "pair", "kept as versions of one work"))
    if has_answers:
        totals.append((result.answered, "answer", "followed"))
    lines += [(count, f"{pluralise(count, noun).partition(' ')[2]} {words}") for count, noun, words in totals]
    width = max(len(f"{count:,}") for count, _ in lines)
    for count, words in lines:
        say(f"{count:>{width},} {words}")


def _say_next_step(result: Deduplicated, page: str | None, pairs: str | None) -> None:
    if result.doubts and pairs:
        say(f"Pairs in doubt were kept. Answer yes or no in {pairs}, and run this again with --answers {pairs}")
    elif result.doubts:
        say("Pairs in doubt were kept. To settle them in a spreadsheet, add --pairs pairs.csv")
    if result.duplicates and not page:
        say("To check what was removed, add --report report.html")
