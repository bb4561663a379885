"""What a shape's expressions need beyond Python's operators. One without a value raises ArithmeticError."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

fraction = lru_cache(maxsize=1024)(Fraction)


def div(a: int, b: int) -> int:
    """Rounds toward zero, as in C."""
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def rem(a: int, b: int) -> int:
    return a % abs(b) if a >= 0 else -(-a % abs(b))


def power(base: int, exponent: int) -> int:
    """Stops growing far beyond any value of an input."""
    if exponent < 0:
        raise ArithmeticError
    result: int = base ** min(exponent, 128 + exponent % 2)
    return max(-(2**126), min(result, 2**126))


def exact_power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or (abs(exponent) > 128 and base not in (-1, 0, 1)):
        raise ArithmeticError
    return Fraction(base) ** exponent.numerator


class Values:
    """A named list. An empty one has no least or greatest value."""

    def __init__(self, values: list[int]) -> None:
        self.values, self.sum = values, sum(values)
        self.ends = [min(values), max(values)] if values else []

    def end(self, index: int) -> int:
        if not self.ends:
            raise ArithmeticError
        return self.ends[index]
