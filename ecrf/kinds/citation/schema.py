"""The paper: the object that a citation describes."""

from ecrf.database.matchers import IDENTIFIER, NAMES, NUMBER, PAGES, TEXT, TITLE, VENUE, YEAR
from ecrf.database.schema import Attribute, Schema

PAPER = Schema(
    name="paper",
    attributes=(
        Attribute(name="title", role="key", matcher=TITLE, label="title"),
        Attribute(name="author", role="key", matcher=NAMES, label="author"),
        Attribute(name="issued", role="key", matcher=YEAR, label="date"),
        Attribute(name="container-title", role="important", matcher=VENUE, label="container"),
        Attribute(name="event-title", role="other", matcher=VENUE, label="container"),
        Attribute(name="volume", role="important", matcher=NUMBER, label="volume"),
        Attribute(name="issue", role="important", matcher=NUMBER, label="issue"),
        Attribute(name="page", role="important", matcher=PAGES, label="pages"),
        Attribute(name="DOI", role="important", matcher=IDENTIFIER),
        Attribute(name="editor", role="other", matcher=NAMES, label="editor"),
        Attribute(name="publisher", role="other", matcher=VENUE, label="publisher"),
        Attribute(name="publisher-place", role="other", matcher=TEXT, label="location"),
        Attribute(name="collection-title", role="other", matcher=VENUE, label="series"),
    ),
)
