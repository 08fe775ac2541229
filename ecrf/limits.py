"""Limits on size. Each lies well above what real input needs; past it, ecrf refuses at once."""

MAX_BLOCK_CHARACTERS = 250_000  # a reference that names 5,000 authors has about 80,000
