"""Fits the prior weights of mining.

`train` fits those that find tuples, and `alignment` and `importance` the others. They share `fitting`, and `gold`,
which reads the labelled products.
"""
