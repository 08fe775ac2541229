from array import array

def evaluate(
    evidence: dict[str, dict[str, float]],
    rows: dict[str, dict[str, int]],
    weights: array[float],
    output: array[float],
    strict: float,
) -> float: ...
