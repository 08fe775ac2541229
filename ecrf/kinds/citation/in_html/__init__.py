"""Finding the publications on a web page, and reading them by their look."""
