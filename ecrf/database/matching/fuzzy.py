"""rapidfuzz's functions, imported at their first use so that parsing without a database starts no later."""

from typing import TYPE_CHECKING, Any

__all__ = ["OSA", "Indel", "ratio"]

if TYPE_CHECKING:
    from rapidfuzz.distance import OSA, Indel
    from rapidfuzz.fuzz import ratio
else:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(name)
        from rapidfuzz.distance import OSA, Indel
        from rapidfuzz.fuzz import ratio

        globals().update(OSA=OSA, Indel=Indel, ratio=ratio)
        return globals()[name]
