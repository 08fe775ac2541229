"""Write signal words, comments and sentences, and put them around a labelled reference."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from ecrf import Example
from training.shared.rendering.grammar import Expansion, Node, Rules, read_sections

LANGUAGES = ("en", "fr", "de", "it", "es", "pt")
# Most words of these classes are coined by splicing two listed ones, so that a model cannot learn the lists.
_OPEN_CLASSES = ("noun", "adjective", "verb", "surname", "given", "place")
_COINED_SHARE = 0.6
_SIGNAL_DRAWS = 3000  # enough to meet the rarest
_COMMON_WORDS = {
    "fr": "le les du des et dans une au aux sur éd paris",
    "de": "der die das und im von zur zum für hrsg hg bd",
    "it": "il di della delle dei nel nella degli cura venezia",
    "es": "el los las y del madrid",
    "pt": "do da dos em ao na são paulo",
    "en": "the of and for on with from press",
}
_LANGUAGE_OF_WORD = {word: language for language, words in _COMMON_WORDS.items() for word in words.split()}


class Writer:
    """Writes the prose of one note. Each piece comes with the spaces and signs that attach it to a citation."""

    def __init__(self, random: Random, language: str) -> None:
        self._state = Expansion(_read_rules()[language], random)

    def write_opening(self) -> str:
        """Write what precedes a sentence's first citation: a signal, a lead-in or a quotation, maybe after prose."""
        return self._write("opening")

    def write_link(self) -> str:
        """Write what stands between two citations, the first of which has lost its full stop."""
        return self._state.expand("link")

    def write_closing(self) -> str:
        """Write what follows the last citation, which has lost its full stop: a comment or further sentences."""
        return self._state.expand("closing")

    def write_sentences(self) -> str:
        """Write a few sentences that cite nothing."""
        return self._write("sentences")

    def _write(self, rule: str) -> str:
        return _capitalise(self._state.expand(rule))


def surround(example: Example, random: Random, language: str | None = None) -> Example:
    """Put unlabelled prose or a signal word before a reference, after it, or both. A leading number stays in front.

    Without one of `LANGUAGES`, the prose is mostly in the language that the reference seems to be in.
    """
    if language not in LANGUAGES:
        language = guess_language(example.text) if random.random() < 0.7 else random.choice(LANGUAGES)
    writer = Writer(random, str(language))
    text, spans = example.text, example.spans
    sides = random.choices(("before", "after", "both"), (6, 1.5, 2.5))[0]
    if sides != "before":
        last_end = max((span.end for span in spans), default=0)
        closing = writer.write_closing()
        text = text[:last_end] + text[last_end:].rstrip(" .,;")
        text += closing.removeprefix(".") if text.endswith(".") else closing
    closed = replace(example, text=text)
    return closed if sides == "after" else put_before(closed, writer.write_opening())


def put_before(example: Example, opening: str) -> Example:
    """Put unlabelled text before a reference, but after any leading number."""
    start = _find_start_after_number(example)
    if start and not example.text[start - 1].isspace():
        opening = " " + opening
    spans = tuple(
        span._replace(start=span.start + len(opening), end=span.end + len(opening)) if span.start >= start else span
        for span in example.spans
    )
    return replace(example, text=example.text[:start] + opening + example.text[start:], spans=spans)


@cache
def list_signals() -> list[str]:
    """List the distinct signals, such as "see also" and "vgl.", of `LANGUAGES` and of a few other languages."""
    states = [Expansion(rules, Random(0)) for rules in _read_rules().values()]
    return sorted({state.expand(rule) for state in states for rule in ("signal", "other_signal") * _SIGNAL_DRAWS})


def guess_language(text: str) -> str:
    """Guess which of `LANGUAGES` a text is in, from its commonest words. English is the default."""
    votes = Counter(filter(None, map(_LANGUAGE_OF_WORD.get, re.findall(r"\w+", text.lower()))))
    return votes.most_common(1)[0][0] if votes else "en"


def _find_start_after_number(example: Example) -> int:
    """Return the offset at which the reference itself starts, after any leading number and that number's signs."""
    if not example.spans or example.spans[0].label != "citation-number":
        return 0
    rest = example.text[example.spans[0].end :]
    start = len(example.text) - len(rest.lstrip("]).: \t"))
    return min(start, example.spans[1].start) if example.spans[1:] else start


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _read_rules() -> dict[str, Rules]:
    sections = read_sections(sorted(Path(__file__).with_name("languages").glob("*.txt")))
    for language in LANGUAGES:
        rules = sections[language]
        rules.update({name: _coin_words(rules[name]) for name in _OPEN_CLASSES})
        rules.update({f"capital_{name}": _with_capital(rules[name]) for name in ("clause", "opening", "noun", "lead")})
    return {language: sections[language] for language in LANGUAGES}


def _coin_words(listed: Node) -> Node:
    def coin(state: Expansion) -> str:
        word = listed(state)
        if state.random.random() >= _COINED_SHARE:
            return word
        other = listed(state)
        return other[: state.random.randint(2, 5)] + word[-state.random.randint(3, 6) :].lower()

    return coin


def _with_capital(rule: Node) -> Node:
    return lambda state: _capitalise(rule(state))
