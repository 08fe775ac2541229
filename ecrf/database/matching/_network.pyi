def evaluate(
    evidence: dict[str, dict[str, float]],
    rows: dict[str, dict[str, int]],
    packed_weights: bytes,
    packed_output: bytes,
    strict: float,
) -> float: ...
