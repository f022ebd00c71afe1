#!/usr/bin/env python3
"""Prints classic.csv: what the classic brain does at each of the 81 combinations of its four rays' readings.

Each ray that sees something pushes the vehicle to the other side, and the strongest reason to brake wins.
"""

import itertools

TOUCHING, HALFWAY, CLEAR = 0.01, 0.5, 1.0

# Shares of the top turn rate. The outer rays push harder, since along a wall they alone hold off the route follower.
OUTER_PUSH = {TOUCHING: 1.7, HALFWAY: 0.55, CLEAR: 0.0}
INNER_PUSH = {TOUCHING: 1.15, HALFWAY: 0.35, CLEAR: 0.0}

# Before a wall the pushes cancel, so this is added towards the freer side, or to the right in a tie.
COMMITMENT = 0.6

# Shares of top speed to give up. It never stops, because at rest between two walls it would stay there.
OUTER_BRAKE = {TOUCHING: 0.1, HALFWAY: 0.0, CLEAR: 0.0}
INNER_BRAKE = {TOUCHING: 0.6, HALFWAY: 0.1, CLEAR: 0.0}


def decide(outer_left: float, inner_left: float, inner_right: float, outer_right: float) -> tuple[float, float, float]:
    """Turn left, turn right and brake."""
    turn = (OUTER_PUSH[outer_right] + INNER_PUSH[inner_right]) - (OUTER_PUSH[outer_left] + INNER_PUSH[inner_left])
    if CLEAR not in (inner_left, inner_right):
        turn += COMMITMENT if turn > 0 else -COMMITMENT
    brake = max(OUTER_BRAKE[outer_left], INNER_BRAKE[inner_left], INNER_BRAKE[inner_right], OUTER_BRAKE[outer_right])
    return min(max(0.0, turn), 1.0), min(max(0.0, -turn), 1.0), brake


def main() -> None:
    print("outer_left,inner_left,inner_right,outer_right,turn_left,turn_right,brake")
    for readings in itertools.product((TOUCHING, HALFWAY, CLEAR), repeat=4):
        print(",".join(f"{round(value, 2):g}" for value in (*readings, *decide(*readings))))


if __name__ == "__main__":
    main()
