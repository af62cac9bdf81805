"""Every tolerance and size limit of the floating-point solvers.

Tolerances are relative, so that a change of units or of origin changes no verdict.
"""

import sys

EPS = sys.float_info.epsilon
ROUNDING = 4 * EPS  # error of a short sum, as a share of the size of its terms

GAP = 1e-9  # the largest relative duality gap of a Solution
NEARLY_OPTIMAL = 1e-6  # the gap that a method must reach before the finish may help
KKT = 1e-7  # how far check_kkt and compare let a condition be off
ON_MARGIN = 1e-9  # a point with y f(x) this close to 1 is said to be on the margin
TIE = 1e-11  # two numbers this close are equal when a solver must choose
RANK = 1e-13  # a direction this much thinner than the data is flat
INDEFINITE = 1e-7  # a kernel matrix may miss being one by float32's rounding
COARSEST = 1e-5  # no answer is given if rounding moves y f(x) by more than this

MAX_VALUES = 100_000_000  # rows times features
MAX_MAGNITUDE = 1e60  # of a feature, of C, and of their reciprocals
MAX_STORED_KERNEL = 10_000  # rows, with a precomputed or user-written kernel
MAX_MATRIX_ROWS = 5_000  # rows, for a method that forms the n-by-n kernel matrix
MAX_CVXPY_KERNEL_ROWS = 2_000  # rows, for cvxpy with a kernel
MAX_SLOW_METHOD_ROWS = 20_000  # rows, for active set and the gradient methods
MAX_CVXPY_VALUES = 5_000_000  # rows times features, for cvxpy
MAX_SMO_ROWS = 100_000  # rows, for SMO
MAX_EXPLICIT_FEATURES = 500  # a polynomial kernel is expanded up to this width
CACHE_BYTES = 800_000_000  # kernel rows kept by one solve
BLOCK_VALUES = 1_000_000  # kernel values computed at one time
