"""Invented data, so that speed and growth can be measured with no corpus. The same arguments give the same data."""
