import pytest


@pytest.fixture(scope="session")
def pools():
    """The least that rendering needs: one value in each of DBLP's pools."""
    values = {
        "title": "Sorting tides in linear time",
        "book": "Tidal Computing",
        "topic": "Harbour Systems",
        "event": "Workshop on Harbour Systems",
        "journal": "Tidal Comput.",
        "acronym": "WHS",
        "series": "Notes on Tides",
        "surname": "Oake",
        "given": "Cara",
    }
    return {f"dblp_{name}": [value] for name, value in values.items()}
