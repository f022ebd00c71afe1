#!/usr/bin/env python3
"""Prints classic.csv: what the classic brain does at each of the 81 combinations of its four rays' readings.

Each ray that sees something pushes the vehicle to the other side, and the nearer of the inner two brakes it.
"""

import itertools

TOUCHING, HALFWAY, CLEAR = 0.01, 0.5, 1.0

# Shares of the top turn rate. Along a wall the outer rays alone hold off the route follower, so they push gently from
# afar, where a ray that slips off a corner would make the steering jitter, and hard from near by.
OUTER_PUSH = {TOUCHING: 1.8, HALFWAY: 0.3, CLEAR: 0.0}
INNER_PUSH = {TOUCHING: 1.45, HALFWAY: 0.6, CLEAR: 0.0}

# Before a wall the pushes cancel, so this is added towards the freer side, or to the right in a tie.
COMMITMENT = 0.6

# Shares of top speed to give up. It never stops, because at rest between two walls it would stay there.
BRAKE = {TOUCHING: 0.8, HALFWAY: 0.15, CLEAR: 0.0}


def decide(outer_left: float, inner_left: float, inner_right: float, outer_right: float) -> tuple[float, float, float]:
    """Turn left, turn right and brake."""
    turn = (OUTER_PUSH[outer_right] + INNER_PUSH[inner_right]) - (OUTER_PUSH[outer_left] + INNER_PUSH[inner_left])
    if CLEAR not in (inner_left, inner_right):
        turn += COMMITMENT if turn > 0 else -COMMITMENT
    brake = BRAKE[min(inner_left, inner_right)]
    return min(max(0.0, turn), 1.0), min(max(0.0, -turn), 1.0), brake


def main() -> None:
    print("outer_left,inner_left,inner_right,outer_right,turn_left,turn_right,brake")
    for readings in itertools.product((TOUCHING, HALFWAY, CLEAR), repeat=4):
        print(",".join(f"{round(value, 2):g}" for value in (*readings, *decide(*readings))))


if __name__ == "__main__":
    main()
