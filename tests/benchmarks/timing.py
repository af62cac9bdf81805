"""Time rivals side by side, and print what they took as ratios."""

import time

from svmlib.display import Table

PATIENCE = 2.0  # seconds spent on repeats of one contender


def best_time(function):
    """The shortest of up to 20 runs, and the result. A slow function runs once."""
    times = []
    while sum(times) < PATIENCE and len(times) < 20:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def race(title, contenders, distance=None):
    """Print each contender's time as a multiple of the first one's.

    `distance` says how far a contender's result is from the optimum.
    """
    rows, ours = [], None
    for name, function in contenders.items():
        seconds, result = best_time(function)
        ours = ours or seconds
        off = f"{distance(result):.0e}" if distance else ""
        rows.append((name, f"{1000 * seconds:,.1f}", f"{seconds / ours:,.2f}", off))
    header = "", "ms", "times ours", "off the optimum" if distance else ""
    print(f"\n{title}\n{Table(header, rows).text()}", flush=True)
