"""The store of objects: candidate search, matching and merging, for any schema."""
