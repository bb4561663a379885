"""Compares an output with its answer, by rules that the format's default validator has no flags for."""

from __future__ import annotations

import math
import re
import sys
from fractions import Fraction
from typing import TypedDict

DECIMAL = re.compile(rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE]([-+]?\d+))?")
LONGEST_NUMBER = 2047
LARGEST_EXPONENT = 10_000


class Comparison(TypedDict):
    layout: str
    ignore_case: bool
    any_case_yes_no: bool
    absolute_error: float
    relative_error: float
    has_tolerance: bool


def are_close(expected: bytes, got: bytes, absolute: float, relative: float) -> bool:
    exponents = []
    for word in expected, got:
        number = DECIMAL.fullmatch(word) if len(word) <= LONGEST_NUMBER else None
        if not number or not math.isfinite(float(word)):
            return False
        exponents.append(abs(int(number[1] or 0)))
    answer, output = float(expected), float(got)
    gap, allowed = abs(output - answer), max(absolute, relative * abs(answer))
    if abs(gap - allowed) > 8 * sys.float_info.epsilon * max(abs(answer), abs(output)) + sys.float_info.min:
        return gap <= allowed
    # Doubles cannot tell here, so the digits decide.
    if max(exponents) > LARGEST_EXPONENT:
        return False
    exact = Fraction(expected.decode())
    return abs(Fraction(got.decode()) - exact) <= max(Fraction(repr(absolute)), Fraction(repr(relative)) * abs(exact))


def are_alike(expected: bytes, got: bytes, rules: Comparison) -> bool:
    has_any_case = rules["ignore_case"] or (rules["any_case_yes_no"] and got.lower() in (b"yes", b"no"))
    if has_any_case and expected.lower() == got.lower():
        return True
    return rules["has_tolerance"] and are_close(expected, got, rules["absolute_error"], rules["relative_error"])


def word_difference(answer: bytes, output: bytes, rules: Comparison) -> str | None:
    expected, got = answer.split(), output.split()
    for number, (wanted, found) in enumerate(zip(expected, got), 1):
        if wanted != found and not are_alike(wanted, found, rules):
            shown = [repr(word[:60].decode(errors="replace")) for word in (wanted, found)]
            return f"word {number}: expected {shown[0]}, got {shown[1]}"
    return None if len(expected) == len(got) else f"expected {len(expected)} words, got {len(got)}"


def spacing(text: bytes, layout: str) -> list[bytes]:
    """The white space that counts, with a letter in place of each word."""
    text = re.sub(rb"\S+", b"w", text)
    if layout == "exact":
        return [text]
    if layout == "trimmed_lines":
        return [line.strip() for line in text.strip().split(b"\n")]
    lines = text.rstrip().split(b"\n")
    return [b"".join(line.split()) if layout == "words" else line.rstrip() for line in lines]


def difference(answer: bytes, output: bytes, rules: Comparison) -> str | None:
    if answer == output:
        return None
    found, layout = word_difference(answer, output, rules), rules["layout"]
    if not found and layout != "tokens" and spacing(answer, layout) != spacing(output, layout):
        return "the words are right, but the white space between them is not"
    return found
