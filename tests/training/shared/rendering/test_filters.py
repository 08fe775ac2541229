import pytest

from training.shared.rendering.filters import page_range, shorten_range, shorten_title


def test_page_ranges():
    assert [page_range("311-7", short=short) for short in (False, True)] == ["311-318", "311-8"]


@pytest.mark.parametrize(("pages", "short"), [("311-318", "311-8"), ("311–328", "311–28"), ("S4-S9", "S4-S9")])
def test_a_range_is_shortened_if_it_can_be(pages, short):
    assert shorten_range(pages) == short


@pytest.mark.parametrize(("title", "short"), [("The Tides: A History", "Tides"), ("La marée basse.", "La marée")])
def test_a_short_title_is_more_than_an_article(title, short):
    assert shorten_title(title) == short
