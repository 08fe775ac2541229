"""The paper's matching weights."""

PRIOR = (-7.0, -6.0)
LEVELS: dict[str, dict[str, tuple[float, float]]] = {}
