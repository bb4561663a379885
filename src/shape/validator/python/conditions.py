"""The steps that read nothing: conditions, and the numbers that a `let` hides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reading import Reading, Seen, Step

if TYPE_CHECKING:
    from reading import Formula, Range


class Require(Step):
    def __init__(self, holds: Formula, reason: str) -> None:
        self.holds, self.reason = holds, reason

    def read(self, r: Reading) -> Step | None:
        return self.next if self.holds(r.cells) else r.fail(self.reason)


class Sum(Step):
    def __init__(self, term: Formula, limit: Formula, reason: str) -> None:
        self.term, self.limit, self.reason, self.keeps = term, limit, reason, [self]

    def read(self, r: Reading) -> Step | None:
        total = r.cells[self] = (r.cells[self] or 0) + self.term(r.cells)
        return self.next if total <= self.limit(r.cells) else r.fail(self.reason)


class Sorted(Step):
    def __init__(self, value: Formula, reason: str) -> None:
        self.value, self.reason, self.keeps = value, reason, [self]

    def read(self, r: Reading) -> Step | None:
        last, value = r.cells[self], self.value(r.cells)
        r.cells[self] = value
        return self.next if last is None or last <= value else r.fail(self.reason)


class Distinct(Sorted):
    def read(self, r: Reading) -> Step | None:
        seen = r.cells[self] = r.cells[self] or Seen()
        return self.next if r.is_new(seen, self.value(r.cells)) else r.fail(self.reason)


class Hidden(Step):
    """A step about a number that is not printed. The cell `left` holds the range that is left to it."""

    def __init__(self, name: str, formula: Formula, reason: str) -> None:
        self.name, self.left, self.formula, self.reason = name, (name,), formula, reason

    def holds_at(self, r: Reading, value: int) -> bool:
        r.cells[self.name] = value
        try:
            return bool(self.formula(r.cells))
        except ArithmeticError:
            return False

    def keep(self, r: Reading, low: int, high: int) -> Step:
        r.cells[self.name], r.cells[self.left] = low, (low, high)
        return self.next


class Let(Hidden):
    def __init__(self, name: str, allowed: Range, reason: str) -> None:
        super().__init__(name, allowed, reason)
        self.gives = [name, self.left]

    def read(self, r: Reading) -> Step | None:
        low, high = self.formula(r.cells)
        return self.keep(r, low, high) if low <= high else r.fail(self.reason)


class Narrow(Hidden):
    """Keeps the values at which a condition holds, which are all those on one side of some value."""

    def read(self, r: Reading) -> Step | None:
        low, high = r.cells[self.left]
        at_low, at_high = self.holds_at(r, low), self.holds_at(r, high)
        if at_low == at_high:
            return self.keep(r, low, high) if at_low else r.fail(self.reason)
        good, bad = (low, high) if at_low else (high, low)
        while abs(good - bad) > 1:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if self.holds_at(r, middle) else (good, middle)
        return self.keep(r, low, good) if at_low else self.keep(r, good, high)


class Try(Hidden):
    """Goes on with each value at which a condition holds."""

    def read(self, r: Reading) -> Step | None:
        low, high = r.cells[self.left]
        ways = [value for value in range(low, high + 1) if self.holds_at(r, value)]
        r.cells[self.name] = low
        return r.choose(self, ways, lambda value: self.keep(r, value, value)) if ways else r.fail(self.reason)
