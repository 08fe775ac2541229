"""From a reference's spans to its record."""
