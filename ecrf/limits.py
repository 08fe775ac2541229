"""Limits on size. Each lies well above what real input needs; past it, ecrf refuses at once."""

MAX_BLOCK_CHARACTERS = 1_000_000
