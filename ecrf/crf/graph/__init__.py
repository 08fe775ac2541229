"""General factor graphs of discrete variables, solved by belief propagation. Mining builds its graphs with them.

Start with `model`, which has `FactorGraph` and `Solution`. `solver` lays a graph out as arrays and schedules the sweeps
of `_graph.pyx`. `training` learns the weights, with labels or without.
"""
