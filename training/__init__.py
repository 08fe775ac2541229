"""The recipes that make the shipped models. They are not part of the wheel.

Each folder but shared/ makes one model, and `python -m training.NAME DATA` runs it. Start at the folder's train.py;
header/ is a typical one. hyphens.py makes a word list. docs/benchmarks.md describes the DATA folder.

Recipes are seeded. Changing the order in which one draws random numbers changes the model that it makes.
"""
