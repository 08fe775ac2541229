"""From a header's labelled spans to its record."""

from ecrf.kinds.header.record.build import build_record

__all__ = ["build_record"]
