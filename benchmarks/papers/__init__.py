"""Both papers' tables: our figures beside theirs, and a row for each departure from their methods."""
