"""The machinery that runs the jobs and writes their results.

A job takes a `Setting` (setting.py) and yields `Table`s (tables.py). Start at running.py, which runs one job. report.py
and plots.py write the output folder.
"""
