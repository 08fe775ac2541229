"""Computes the cues for a page making a candidate prominent: by stating it in a heading or a list of highlights.

No cue reads a word's meaning, so they serve any language and any kind of product. Those of a row that a heading
repeats come from `echoes`, and those of lists and looks from `highlights`.
"""

import re
from collections.abc import Sequence

import numpy as np

from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.importance.echoes import ECHO_CUES, describe_echoes
from ecrf.mining.importance.highlights import LIST_CUES, LOOK_CUES, describe_lists
from ecrf.mining.importance.mentions import Mention, Row

MIN_PROMINENCE = 0.2  # with less, a value is in a heading only by chance, and a list is not one of highlights
_HEADING_CUES = ("title", "subtitle", "restated")
_COLUMNS = {name: at for at, name in enumerate(("bias", "code", *_HEADING_CUES, *ECHO_CUES, *LIST_CUES, *LOOK_CUES))}
_NAMES = tuple(f"prominent.{name}" for name in _COLUMNS)
_MIN_BELIEF = 0.3  # a candidate with a lower belief gets no cues
# A part number or bar code, such as "OT-4410", "4000000000006" or "3508B001".
_CODE = re.compile(r"(?=[A-Z-]{1,9}\d)[A-Z][A-Z\d/-]{3,30}|\d{5,30}|\d{1,9}[A-Z]{1,4}\d[A-Z\d]{0,20}")


def compute_prominence_cues(
    observations: Observations, candidates: Sequence[Candidate], beliefs: Floats, attributes: Ints
) -> Cues:
    """Compute the cues for each candidate being prominent."""
    judged = enumerate(zip(candidates, beliefs.tolist(), attributes.tolist(), strict=True))
    mentions = [
        Mention(index, c.page, c.piece, c.role, c.name, c.value, attribute, belief > 0.5)
        for index, (c, belief, attribute) in judged
        if belief > _MIN_BELIEF
    ]
    headed = [one for one in mentions if one.role in ("title", "subtitle")]
    others = [one for one in mentions if one.role not in ("title", "subtitle")]
    stated_below = {one.attribute for one in others}
    rows: list[tuple[int, Row]] = [
        (one.number, {one.role: 1, "restated": one.attribute in stated_below}) for one in headed
    ]
    rows += [(one.number, {"code": 1}) for one in mentions if _CODE.fullmatch(one.value)]
    rows += describe_echoes([view.outline for view in observations.pages], headed, others)
    rows += describe_lists(observations, others)
    values = np.zeros((len(candidates), len(_COLUMNS)))
    values[:, _COLUMNS["bias"]] = 1
    for index, row in rows:
        for name, value in row.items():
            values[index, _COLUMNS[name]] = value
    return Cues(_NAMES, values)


def find_places(cues: Cues, weights: Weights) -> list[str]:
    """Return what sets each candidate apart.

    That is the first that applies of "title", "byline", "highlight", "emphasis" and "elsewhere", which means a heading
    of another page; or else "plain".
    """
    terms = cues.values * [weights[name] for name in cues.names]
    has = dict(zip(_COLUMNS, cues.values.T > 0, strict=True))

    def suffice(names: Sequence[str]) -> np.ndarray:
        return np.asarray(logistic(terms[:, [_COLUMNS[name] for name in ("bias", *names)]].sum(1)) > MIN_PROMINENCE)

    in_list = has["bullet"] | has["short_rows"]
    echoed, listed = suffice(ECHO_CUES), suffice(LIST_CUES + LOOK_CUES) & in_list
    # Where neither suffices but both together do, the list is named.
    listed |= suffice(ECHO_CUES + LIST_CUES + LOOK_CUES) & ~echoed & in_list
    here = echoed & ~has["elsewhere"]
    conditions = {
        "title": has["title"] | (has["in_title"] & here),
        "byline": has["subtitle"] | (has["in_byline"] & here) | (has["rows_by_title"] & listed),
        "highlight": listed,
        "emphasis": has["emphasis"] | has["large"],
        "elsewhere": echoed & has["elsewhere"],
    }
    return list(map(str, np.select(list(conditions.values()), list(conditions), "plain")))
