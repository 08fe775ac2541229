"""Values that a document states apart from a block's text, such as a citation key or a reference manager's record."""

from dataclasses import dataclass, field, replace

from ecrf.datatypes import Block, Record, Result


class ListedBlock(Block):
    """A block that a finder took from a document. It gives a result for each of its objects; others give only one."""

    __slots__ = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedBlock(ListedBlock):
    """A block with values that its document states apart from its text.

    They are added to the record of its first object, and overrule what was parsed. If `is_whole`, they are the record:
    the block is then neither divided nor read as a short form, and its confidence is 1.
    """

    stated: Record = field(hash=False)
    is_whole: bool = False


def add_stated(result: Result, stated: Record, *, is_whole: bool = False) -> Result:
    """Return the result with the stated values in its record, or in place of it."""
    if is_whole:
        return replace(result, record=dict(stated), confidence=1.0, stated=True)
    if not stated or result.stated is True:
        return result
    return replace(result, record=result.record | stated, stated=tuple(dict.fromkeys((*result.stated, *stated))))


def read_stated(result: Result[Record]) -> Record:
    """Return the values of a result's record that do not come from its spans."""
    if result.stated is True:
        return result.record
    return {key: result.record[key] for key in result.stated if key in result.record}
