"""A database's doubts and its explanations of objects, as text and as JSON Lines."""

from collections.abc import Iterable, Iterator, Sequence

from ecrf.formats.items import one_line
from ecrf.formats.writers import jsonl, terminal
from ecrf.formats.writers.objects import describe_origin, quote_mention, summarise_object, summarise_record
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.terminal import Screen, detect_screen
from ecrf.object_types import Doubt, Explanation, Membership, Object, Reason, Verdict

_REMARKS = {
    Verdict.DOUBTFUL: "",
    Verdict.OVERRULED: "; these match, but other mentions speak against it, or one fits another object too",
    Verdict.DIFFERENT: "; too unlikely to be merged",
    Verdict.UNRELATED: "; too little alike to be compared",
    Verdict.VERSIONS: "; they are versions of one work",
    Verdict.CITES: "; one cites the other, so only you can merge them",
    Verdict.KEPT_APART: "; kept apart by you, or as two authors of one paper",
}


def render_doubts(doubts: Iterable[Doubt], format: str, options: Options) -> Iterator[str]:
    """Write each pair of objects with what speaks for and against it."""
    if format == "jsonl":
        return (jsonl.encode_line(doubt.to_dict()) for doubt in doubts)
    screen = detect_screen(options.stream)
    return ("\n".join(_doubt_lines(doubt, screen)) + "\n\n" for doubt in doubts)


def render_explanations(explanations: Iterable[Explanation], format: str, options: Options) -> Iterator[str]:
    """Write each object in full, with the reasons for its mentions and with its doubts."""
    if format == "jsonl":
        return (jsonl.encode_line(each.to_dict()) for each in explanations)
    screen = detect_screen(options.stream)
    return ("\n".join(_explanation_lines(each, screen, options)) + "\n\n" for each in explanations)


def _doubt_lines(doubt: Doubt, screen: Screen) -> Iterator[str]:
    yield screen.paint(_state_verdict(doubt), "bold")
    for stored in (doubt.first, doubt.second):
        yield f"{stored.id:>9}  {summarise_object(stored).text}"
    yield from _comparison_rows(doubt, screen)


def _explanation_lines(explanation: Explanation, screen: Screen, options: Options) -> Iterator[str]:
    rows = {each.mention: _membership_rows(each, screen) for each in explanation.memberships}
    yield from terminal.object_lines(explanation.object, screen, options, rows)
    for doubt in explanation.doubts:
        other = doubt.second
        yield from screen.row("doubt", f"{other.kind} {other.id}  {summarise_object(other).text}", "bold")
        yield from screen.row("", _state_verdict(doubt), "bold")
        yield from _comparison_rows(doubt, screen)


def _state_verdict(doubt: Doubt) -> str:
    return f"{_format_probability(doubt.probability)} likely the same{_REMARKS[doubt.verdict]}"


def _comparison_rows(doubt: Doubt, screen: Screen) -> Iterator[str]:
    """Give a doubt's reasons. A mention that they speak of is quoted if it reads otherwise than its object."""
    for stored, number in zip((doubt.first, doubt.second), doubt.mentions, strict=True):
        if _reads_otherwise(stored, number):
            mention = stored.mentions[number - 1]
            quoted = f"mention {number} of {stored.id}: {describe_origin(mention)}  {quote_mention(mention)}"
            yield from screen.row("compared", one_line(quoted), "grey", is_nested=True)
    yield from _reason_rows(doubt.reasons, screen)


def _reads_otherwise(stored: Object, number: int) -> bool:
    return summarise_record(stored.mentions[number - 1].record) != summarise_record(stored.record)


def _membership_rows(membership: Membership, screen: Screen) -> Iterator[str]:
    _, other, probability, reasons, is_by_user = membership
    likely = f"{_format_probability(probability)} likely the same"
    if is_by_user:
        why = f"merged by you with mention {other} ({likely})"
    elif probability == 1 and not reasons:
        why = f"the same record as mention {other}"
    else:
        why = f"{likely} as mention {other}"
    yield from screen.row("why", why, "grey", is_nested=True)
    yield from _reason_rows(reasons, screen)


def _reason_rows(reasons: Sequence[Reason], screen: Screen) -> Iterator[str]:
    for key, colour, sign in (("for", "green", 1), ("against", "red", -1)):
        texts = [
            f"{weight:+5.1f}  {one_line(field)}: {one_line(finding)}"
            for field, finding, weight in reasons
            if weight * sign > 0
        ]
        for rank, text in enumerate(texts):
            yield from screen.row("" if rank else key, text, colour, is_nested=True)


def _format_probability(probability: float) -> str:
    """Write a percentage, which never claims certainty."""
    return "over 99%" if probability >= 0.995 else "under 1%" if probability <= 0.005 else f"{probability:.0%}"
