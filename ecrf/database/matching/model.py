"""The fitted model that turns the evidence on two records into the log-odds that they describe one object.

It is a logistic regression with one small hidden layer, through which findings can strengthen or excuse each other:

    s = bias + Σ value * weights[finding]
    log-odds = s[0] + output · tanh(s[1:-1]) + (s[-1] if the comparison is STRICT)

The last term lets a difference weigh more where nothing excuses it, as it would between spoilt records.
No weight of a finding is negative. So in the same circumstances, more agreement never lowers the odds. Only the
circumstances of a pair, such as that one record was parsed, may count either way.
"""

from __future__ import annotations

import json
import math
from array import array
from collections.abc import Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from ecrf.database.matching._scoring import evaluate
from ecrf.database.matching.base import Findings
from ecrf.object_types import Reason

Evidence = dict[str, Findings]  # by field
CIRCUMSTANCES = ""  # the field of findings that are neither agreement nor disagreement
STRICT = "nothing excuses a difference"  # a circumstance


class Model:
    """Scores evidence. `parameters` is what training/matching/fitting.py returns, and what a weights file holds."""

    def __init__(self, parameters: Mapping[str, Any], shared: Mapping[str, str]) -> None:
        """`shared` maps a field to another name, whose weights it takes."""
        weights = [parameters["bias"]]
        rows: dict[str, dict[str, int]] = {}
        for field, findings in parameters["weights"].items():
            rows[field] = {finding: row for row, finding in enumerate(findings, len(weights))}
            weights += findings.values()
        self.rows = rows | {field: rows.get(name, {}) for field, name in shared.items()}
        self._weights = array("d", chain.from_iterable(weights)).tobytes()  # [1 + findings, 2 + hidden units]
        self._output = array("d", parameters["output"]).tobytes()  # [hidden units]

    def score(self, evidence: Evidence) -> float:
        """Return the log-odds of a match. A finding that the fit never met counts for nothing."""
        strict = evidence[CIRCUMSTANCES].get(STRICT, 0.0) if CIRCUMSTANCES in evidence else 0.0
        return evaluate(evidence, self.rows, self._weights, self._output, strict)

    def explain(self, evidence: Evidence) -> list[Reason]:
        """Return each field's findings for and against, weighted by how far the log-odds would move without them."""
        odds, reasons = self.score(evidence), []
        for field, findings in evidence.items():
            for sign in (1, -1) if field != CIRCUMSTANCES else ():
                if chosen := [finding for finding, value in findings.items() if value * sign > 0]:
                    rest = {finding: value for finding, value in findings.items() if finding not in chosen}
                    if weight := round(odds - self.score(evidence | {field: rest}), 1):
                        reasons.append(Reason(field, _summarise(chosen, findings), weight))
        return sorted(reasons, key=lambda reason: -abs(reason.weight))

    def weigh_disagreement(self, evidence: Evidence) -> float:
        """Return by how much the findings against a match lower its log-odds."""
        agreement = {
            field: {finding: value for finding, value in findings.items() if value > 0}
            for field, findings in evidence.items()
        }
        return self.score(agreement) - self.score(evidence)


def _summarise(names: list[str], findings: Findings) -> str:
    """Name the full disagreements, or else the first finding. Matchers list their plainest findings first."""
    return "; ".join([name for name in names if findings[name] == -1] or names[:1])


@cache
def read_parameters(path: Path) -> Mapping[str, Any]:
    """Read a weights file."""
    parameters: Mapping[str, Any] = json.loads(path.read_bytes())
    return parameters


def logistic(log_odds: float) -> float:
    """Convert log-odds to a probability."""
    return 1 / (1 + math.exp(-max(log_odds, -700.0)))
