"""Paper headers: the title, authors and abstract on a first page."""
