"""The solvers, one algorithm to a file."""
