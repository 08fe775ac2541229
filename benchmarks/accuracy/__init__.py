"""Jobs that score the shipped models on labelled data, one module for each task.

Each module defines its measure, which the tests' accuracy floors also use, and ends with its jobs.
"""
