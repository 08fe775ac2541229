"""Writers of results, objects and mined features."""
