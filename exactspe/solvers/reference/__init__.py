"""The reference engine: the networkx graph, every policy in turn, and sympy.

It imports no other solver. Import it late, since sympy is slow to load.
"""
