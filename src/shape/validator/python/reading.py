"""Reads a text by a shape, which is a chain of steps.

A step reads a piece of the text or checks a condition. Where the text can be read in several ways, it
takes the first, and a later failure comes back for the next.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # What has been read: by the shape's names, and by keys that the steps keep for themselves.
    Cells = dict[object, Any]
    Formula = Callable[[Cells], Any]
    # The lowest and the highest value allowed.
    Range = Callable[[Cells], tuple[Any, Any]]
    Take = Callable[[int], "Step | None"]

# These bound the search among the ways to read a text.
WORK_FOR_ANY_TEXT = 2_000_000
WORK_PER_LETTER = 32
LETTERS_SHOWN = 20


class Step:
    next: Step
    # The cells that it fills, and those that it keeps over the rounds of the repeat around it.
    gives: Sequence[object] = ()
    keeps: Sequence[object] = ()

    def link(self, before: list[Step], scope: list[object]) -> list[Step]:
        """Makes it follow each of `before`, and gives the steps that the next one follows."""
        for step in before:
            step.next = self
        self.scope = tuple(scope)
        scope.extend(key for key in self.gives if key is not None)
        return [self]

    def may_start(self, r: Reading) -> bool:
        """A quick look ahead, which spares most forks. False only if reading would fail."""
        return True

    def read(self, r: Reading) -> Step | None:
        """Gives the step to take next, or None if this way of reading fails."""
        return self.next


class Block(Step):
    """Steps in a row."""

    def __init__(self, *steps: Step) -> None:
        self.steps = steps
        self.keeps = [key for step in steps for key in step.keeps]

    def link(self, before: list[Step], scope: list[object]) -> list[Step]:
        for step in self.steps:
            before = step.link(before, scope)
        return before


class EndOfInput(Step):
    def may_start(self, r: Reading) -> bool:
        return r.pos == len(r.text)

    def read(self, r: Reading) -> Step | None:
        r.fits = self.may_start(r)
        return r.expected(r.pos, "the end of the input")


class Shape:
    def __init__(self, *steps: Step) -> None:
        self.first = Step()
        Block(*steps, EndOfInput()).link([self.first], [])

    def misfit(self, text: str) -> str | None:
        """Where and why the text does not fit, if it does not."""
        return Reading(text).misfit(self.first)


class Seen:
    """What may not come again in the rounds of one repeat."""

    def __init__(self) -> None:
        self.values: set[object] = set()


class Reading:
    """A depth-first search for a way to read the text."""

    def __init__(self, text: str) -> None:
        self.text, self.pos, self.fits = text, 0, False
        # Which separator comes next: 0 at the start of a line, 1 within it, and more within a join.
        self.level = 0
        self.cells: Cells = {}
        self.forks: list[tuple[tuple[Any, ...], Sequence[int], int, Take, int]] = []
        # The forks that have been gone back to. Reaching one again can lead nowhere new.
        self.tried: set[tuple[Any, ...]] = set()
        # What going back takes out of a Seen again, and a hash of all that.
        self.added: list[tuple[Seen, object]] = []
        self.added_hash = 0
        self.work_left = WORK_FOR_ANY_TEXT + WORK_PER_LETTER * len(text)
        # Of the way that came furthest: how far, where it failed, why, and whether to quote the text.
        self.failure = (-1, 0, "", False)

    def expected(self, pos: int, what: str) -> Step | None:
        """Fails because the text has something else at `pos`."""
        if 2 * pos > self.failure[0]:
            self.failure = (2 * pos, pos, what, True)
        return None

    def fail(self, reason: str, pos: int | None = None) -> Step | None:
        """Fails for a bound or a condition, which says more than what else could have come there."""
        if pos is None:
            pos = max(self.pos - 1, 0)
        reached = 2 * max(pos, self.pos) + 1
        if reached > self.failure[0]:
            self.failure = (reached, pos, reason, False)
        return None

    def choose(self, step: Step, ways: Sequence[int], take: Take) -> Step | None:
        if len(ways) > 1:
            situation = (step, self.pos, self.level, self.added_hash, *[self.cells[key] for key in step.scope])
            if self.tried and situation in self.tried:
                return None
            self.forks.append((situation, ways, 1, take, len(self.added)))
        return take(ways[0]) if ways else None

    def go_back(self) -> Step | None:
        situation, ways, index, take, added = self.forks.pop()
        if index == 1:
            self.tried.add(situation)
        if index + 1 < len(ways):
            self.forks.append((situation, ways, index + 1, take, added))
        self.work_left -= 1 + self.pos - situation[1]
        step, self.pos, self.level, self.added_hash, *values = situation
        self.cells.update(zip(step.scope, values))
        while len(self.added) > added:
            seen, value = self.added.pop()
            seen.values.remove(value)
        return take(ways[index])

    def is_new(self, seen: Seen, value: object) -> bool:
        if value in seen.values:
            return False
        seen.values.add(value)
        if self.forks:
            self.added.append((seen, value))
            self.added_hash = hash((self.added_hash, seen, repr(value)))
        return True

    def misfit(self, first: Step) -> str | None:
        step: Step | None = first
        while True:
            try:
                while step is not None:
                    step = step.read(self)
            except ArithmeticError:
                self.fail("a bound or a condition has no value, as after a division by zero")
            if self.fits:
                return None
            if not self.forks or self.work_left < 0:
                return self.explain()
            step = self.go_back()

    def explain(self) -> str:
        _, pos, reason, quotes = self.failure
        if quotes:
            line, newline, _ = self.text[pos : pos + LETTERS_SHOWN].partition("\n")
            found = repr(line) if line else "the end of the line" if newline else "the end of the input"
            reason = f"expected {reason}, found {found}"
        if self.work_left < 0:
            reason += "; there were too many ways to read the input to try them all"
        return located(self.text, pos, reason)


def located(text: str, pos: int, reason: str) -> str:
    line = text.count("\n", 0, pos) + 1
    return f"line {line}: {reason}"
