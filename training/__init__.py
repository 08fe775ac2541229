"""The commands that make the shipped models. Not part of the wheel."""
