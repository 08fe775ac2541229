import io
import os
import re

import pytest

import ecrf


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


@pytest.fixture
def shown(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)

    def shown(result, columns=200):
        monkeypatch.setattr(os, "get_terminal_size", lambda descriptor: os.terminal_size((columns, 24)))
        ecrf.write(result, terminal := Terminal())
        return terminal.getvalue()

    return shown


def uncoloured(text):
    return re.sub(r"\x1b\[\d+m", "", text)


def test_the_view_has_the_text_the_record_and_the_doubts(result, shown):
    lines = uncoloured(shown(result)).splitlines()
    assert lines[:2] == ["in.txt #1  article-journal  confidence 50%", "  Berg, Z. Reading DNA."]
    assert "  issued           1999-04-25" in lines
    assert [line for line in lines if "check" in line] == ["  ? check          “Reading DNA” as title (50%)"]


def test_a_field_and_its_key_share_a_colour(result, shown):
    view = shown(result)
    assert "\x1b[32mReading DNA\x1b[0m" in view
    assert "\x1b[32mtitle " in view


def test_colour_is_only_for_those_who_want_it(result, shown, written, monkeypatch):
    assert "\x1b" not in written(result, "text")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" in written(result, "text")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(result)


def test_long_text_wraps_between_words(titled, shown):
    lines = uncoloured(shown(titled("seven\n   words " * 20), columns=40)).splitlines()[1:]
    assert max(map(len, lines)) <= 40
    assert " ".join(lines).split() == [*["seven", "words"] * 20, "title", *["seven", "words"] * 20]


def test_text_cannot_command_the_terminal(titled, shown):
    view = uncoloured(shown(titled("a\x1b]0;title\x07\x9b2J\u202eb\x08")))
    assert view.replace("\n", "").isprintable()
