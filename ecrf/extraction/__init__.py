"""The pipeline that every kind shares: block -> elements -> features -> labels -> record."""
