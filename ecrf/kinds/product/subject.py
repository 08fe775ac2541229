"""Gathers the evidence on whether a page shows a single product, and not a listing, a help page or an error."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile

from ecrf.kinds.product.candidates import Candidate
from ecrf.kinds.product.hints import BITS
from ecrf.kinds.product.survey import Line, Survey
from ecrf.kinds.product.words import CAPTION, CODE, CUES

_TITLE_CUES = ("help", "missing", "home", "listing", "total", "related")
_BODY_CUES = ("buy", "specs", "property", "listing", "reviews", "related", "sku", "brand")
_NEAR_LINES = 30
_PROSE_LENGTH = 11  # elements


def gather_page_evidence(survey: Survey, candidates: Mapping[str, Sequence[Candidate]]) -> dict[str, float]:
    """Return named numbers on a page's markup, its title and heading, what follows the heading, and the CRF's finds."""
    evidence = {"bias": 1.0} | _describe_markup(survey) | _describe_heading(survey) | _describe_body(survey)
    for label, found in candidates.items():
        evidence[f"finds {label}"] = max((candidate.spans[0].confidence for candidate in found), default=0.0)
    return evidence


def _describe_markup(survey: Survey) -> dict[str, float]:
    stated = survey.stated
    named, heading = survey.gather_words("name"), survey.words[survey.heading.first : survey.heading.end]
    page_type = stated.get("meta:type", [""])[0].lower()
    return {
        "marks up a product": "ld:type" in stated or "item:type" in stated,
        "marks up its heading": bool(named)
        and 2 * len(named.intersection(heading)) > len(named)
        and "highprice" not in stated,
        "marks up an offer": any(f"{source}:price" in stated for source in ("ld", "item", "meta")),
        "marks up a range": "highprice" in stated and "price" not in stated,
        "marks up other products": "other:count" in stated and "name" not in stated,
        "marks up another type": "loose:type" in stated,
        "type is product": any(word in page_type for word in ("product", "book", "item")) and "group" not in page_type,
        "address has a code": "address" in stated,
        "address is the root": "path" in stated,
    }


def _describe_heading(survey: Survey) -> dict[str, float]:
    heading = survey.heading
    words, forms = survey.words[heading.first : heading.end], survey.forms[heading.first : heading.end]
    characters = sum(map(len, words)) * (3 if words and words[0] >= "\u3000" else 1)
    titles = [line for line in survey.lines if line.key == "title"]
    evidence: dict[str, float] = {
        "heading's length": math.log1p(min(max(characters, 9), 60)) - 3,
        "heading is one word": len(words) == 1 and characters < 16,
        "heading has a number": any(form >= CODE for form in forms),
        "heading is the site": bool(words) and survey.gather_words("site", "host").issuperset(words),
    }
    evidence["headed as an article"] = any(cue == CUES["article"] for *_, cue in heading.cues)
    for name in _TITLE_CUES:
        shares = [
            (stop - start) / (line.end - line.first - (survey.forms[line.first] == CAPTION))
            for line in (heading, *titles)
            for start, stop, cue in line.cues
            if cue == CUES[name]
        ]
        evidence[f"titled {name}"] = math.sqrt(max(shares, default=0.0))
    return evidence


def _describe_body(survey: Survey) -> dict[str, float]:
    """Describe what follows the heading. The page's own part ends where its recommendations start."""
    below = [line for line in survey.lines if line.first > survey.heading.first and not line.source]
    own = list(takewhile(lambda line: CUES["related"] not in _list_cues(line), below))
    near = [line for line in own[:_NEAR_LINES] if not survey.hints_at(line.first).far & BITS["menu"]]
    cues, near_cues = (Counter(cue for line in lines for cue in _list_cues(line)) for lines in (below, near))
    amounts = [amount for amount in survey.amounts if own and survey.heading.first < amount.element < own[-1].end]
    copies = [survey.hints_at(amount.element).copies for amount in amounts]
    priced = {survey.lines[amount.line].first for amount in amounts}
    plain = [line for line in near if line.first not in priced and not survey.runs[survey.run_of[line.first]].link]
    short = [line for line in plain if line.end - line.first < 7]
    cells = [line for line in short if survey.hints_at(line.first).near & BITS["cell"] or _is_pair(survey, line)]
    has_priced_cell = any(survey.hints_at(amount.element).near & BITS["cell"] for amount in amounts[1:])
    is_in_prose = [_is_in_sentence(survey.lines[amount.line]) for amount in amounts]
    sells = bool(near_cues[CUES["buy"]]) or len(cells) > 1 or not all(is_in_prose)
    prose = [line for line in near if line.end - line.first > _PROSE_LENGTH]
    cards = [amount for amount in amounts if _follows_linked_heading(survey, amount.line)]
    share = 1 / max(len(near), 4)
    return {
        **{f"has {name}": min(cues[CUES[name]], 2) / 2 for name in _BODY_CUES},
        "sorts or filters": any(survey.hints_at(line.first).far & BITS["filter"] for line in near),
        "lists nearby": min(near_cues[CUES["listing"]], 2) / 2,
        "a button of its own": 0 < near_cues[CUES["buy"]] < 3,
        "many buttons": near_cues[CUES["buy"]] > 2,
        "no price": not amounts,
        "a price of its own": any(count < 3 for count in copies[:6]),
        "one price and no other": 0 < len({amount.value for amount in amounts}) < 3 and copies[0] < 2,
        "a price and a button": bool(copies) and copies[0] < 3 and 0 < near_cues[CUES["buy"]] < 3,
        "first price is listed": bool(copies) and copies[0] > 2,
        "many listed prices": max(copies, default=0) > 11,
        "prices nearby": share * sum(line.first in priced for line in near),
        "links nearby": share * sum(bool(survey.runs[survey.run_of[line.first]].link) for line in near),
        "prose nearby": share * len(prose),
        "nothing but prose": bool(prose) and not sells,
        "prices only in prose": bool(amounts) and all(is_in_prose),
        "a byline over prose": bool(prose) and not sells and any(_is_byline(survey, line) for line in own[:3]),
        "first price is a total": bool(amounts) and CUES["total"] in _list_cues(survey.lines[amounts[0].line]),
        "nothing but a table": len(cells) > max(len(near) - 2, 1) and not amounts and not prose,
        "opens with cards": len(cards) > 1 and cards[0] == amounts[0],
        "little but short lines": len(short) > 2 and len(short) == len(near) and not amounts,
        "a table nearby": min(len(cells), 4) / 4 * (not has_priced_cell),
        "opens with a table": sum(line in cells for line in own[:5]) > 2 and not has_priced_cell,
        "opens with a price": any(line.first in priced and line.end - line.first < 4 for line in own[:3])
        and copies[0] < 2,
        "a table and no menu": len(cells) > 1 and not has_priced_cell and not any(run.link for run in survey.runs),
        "measures nearby": min(sum(max(survey.forms[line.first : line.end]) >= CODE for line in short), 3) / 3,
    }


def _is_pair(survey: Survey, line: Line) -> bool:
    """Whether a line is a name and a value, with a colon between them."""
    text = survey.block.text[survey.begins[line.first] : survey.ends[line.end - 1]]
    return ": " in text or "：" in text


def _follows_linked_heading(survey: Survey, number: int) -> bool:
    """Whether one of the two lines above a line is a heading that leads to another page, as on a product's card."""
    above = (line for line in survey.lines[max(number - 2, 0) : number] if line.first > survey.heading.first)
    return any(run.link and run.look.heading for run in (survey.runs[survey.run_of[line.first]] for line in above))


def _is_in_sentence(line: Line) -> bool:
    """Whether a line with an amount is too long to be a price with its captions."""
    return line.end - line.first > _PROSE_LENGTH + 2 * len(line.cues)


def _is_byline(survey: Survey, line: Line) -> bool:
    """Whether a short line names a writer, or has a year as a date does."""
    has_year = any(len(word) == 4 and "1995" < word < "2040" for word in survey.words[line.first : line.end])
    is_signed = not _list_cues(line).isdisjoint((CUES["by"], CUES["article"]))
    return is_signed or (has_year and line.end - line.first < 8 and not survey.hints_at(line.first).far & BITS["menu"])


def _list_cues(line: Line) -> set[int]:
    """Return the classes of a line's cue phrases, unless it is too long to be a caption or a heading."""
    return {cue for *_, cue in line.cues} if line.end - line.first < 8 else set()
