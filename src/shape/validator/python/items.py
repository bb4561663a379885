"""The steps that read the items of a line, and grids."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arithmetic import Values
from reading import Reading, Step

if TYPE_CHECKING:
    from reading import Formula, Range

INTEGER = "0|-?[1-9][0-9]{0,18}"
LOWEST, HIGHEST = -(2**63), 2**63 - 1
PLAINLY = "with no plus sign, leading zero or extra space"


def out_of_range(value: int, low: int, high: int) -> str:
    return f"{value} is not in {max(low, LOWEST)}..{min(high, HIGHEST)}"


class EndOfLine(Step):
    def may_start(self, r: Reading) -> bool:
        return r.text.startswith("\n", r.pos)

    def read(self, r: Reading) -> Step | None:
        if not r.text.startswith("\n", r.pos):
            return r.expected(r.pos, "the end of the line")
        r.pos += 1
        r.level = 0
        return self.next


class EndOfJoin(Step):
    """`level` is that of the items around the join."""

    def __init__(self, level: int) -> None:
        self.level = level

    def read(self, r: Reading) -> Step | None:
        r.level = min(r.level, self.level)
        return self.next


class Item(Step):
    """`joins` has the separator of each join around it, from the outermost."""

    def __init__(self, joins: Sequence[str]) -> None:
        self.separators = ["", " ", *joins]
        self.level = len(self.separators) - 1

    def patterns(self, pattern: str) -> list[re.Pattern[str]]:
        """For each level, its separator and then `pattern`."""
        return [re.compile(re.escape(separator) + pattern) for separator in self.separators]

    def missing(self, r: Reading, pos: int, level: int, what: str) -> Step | None:
        separator = self.separators[level]
        if r.text.startswith(separator, pos):
            return r.expected(pos + len(separator), what)
        return r.expected(pos, f"{'a space' if separator == ' ' else repr(separator)} and {what}")


class Integer(Item):
    def __init__(self, allowed: Range, name: str | None = None, joins: Sequence[str] = ()) -> None:
        super().__init__(joins)
        self.allowed, self.name, self.gives = allowed, name, [name]
        # With nothing between it and the next item, it may end after any of its digits.
        self.is_glued = "" in joins
        self.starts = self.patterns(f"({INTEGER})" + ("" if self.is_glued else "(?![0-9])"))

    def read(self, r: Reading) -> Step | None:
        found = self.starts[r.level].match(r.text, r.pos)
        if found is None:
            return self.missing(r, r.pos, r.level, f"an integer {PLAINLY}")
        low, high = self.allowed(r.cells)
        if self.is_glued:
            return self.read_part(r, found, max(low, LOWEST), min(high, HIGHEST))
        value = r.cells[self.name] = int(found[1])
        r.pos, r.level = found.end(), self.level
        if low <= value <= high and LOWEST <= value <= HIGHEST:
            return self.next
        return r.fail(out_of_range(value, low, high))

    def read_part(self, r: Reading, found: re.Match[str], low: int, high: int) -> Step | None:
        digits, start = found[1], found.start(1)

        def take(length: int) -> Step:
            r.pos, r.level, r.cells[self.name] = start + length, self.level, int(digits[:length])
            return self.next

        ways = [n for n in range(len(digits), digits[0] == "-", -1) if low <= int(digits[:n]) <= high]
        return r.choose(self, ways, take) if ways else r.expected(start, f"an integer in {low}..{high}")


class Real(Item):
    """It may have fewer digits after the point than `digits`."""

    def __init__(self, allowed: Range, digits: Formula, joins: Sequence[str] = ()) -> None:
        super().__init__(joins)
        self.allowed, self.digits = allowed, digits
        self.starts = self.patterns(r"((-?(?:0|[1-9][0-9]{0,18}))(?![0-9])(?:\.([0-9]+))?)")

    def read(self, r: Reading) -> Step | None:
        found = self.starts[r.level].match(r.text, r.pos)
        if found is None:
            return self.missing(r, r.pos, r.level, f"a decimal {PLAINLY}")
        r.pos, r.level = found.end(), self.level
        written, whole, decimals = found.groups("")
        (low, high), digits = self.allowed(r.cells), self.digits(r.cells)
        if not len(decimals) <= digits <= 18:
            return r.fail(f"a decimal has more than {digits} digits after the point")
        units, scale = int(whole + decimals), 10 ** len(decimals)
        if units == 0 and whole == "-0":
            return r.fail(f"{written} is a zero with a minus sign")
        is_too_low = units * low.denominator < low.numerator * scale
        if is_too_low or units * high.denominator > high.numerator * scale:
            return r.fail(f"{written} is not in {float(low)}..{float(high)}")
        return self.next


class Integers(Item):
    """A list. The `rules` are "sorted", "distinct", "perm", and "parents", whose count is its length + 1."""

    def __init__(
        self,
        count: Range,
        allowed: Range,
        *rules: str,
        name: str | None = None,
        counted: str | None = None,
        joins: Sequence[str] = (),
    ) -> None:
        super().__init__(joins)
        self.count, self.allowed, self.name, self.counted = count, allowed, name, counted
        self.is_sorted, self.is_distinct = "sorted" in rules, "distinct" in rules
        self.is_perm, self.roots = "perm" in rules, int("parents" in rules)
        self.gives = [name, counted]
        # With nothing between the values, each is one digit.
        self.starts = self.patterns(f"({INTEGER})(?![0-9])" if self.separators[-1] else "([0-9])")

    def scan(self, r: Reading, most: int) -> tuple[list[int], list[int]]:
        """As many valid values as come next, and where each number of them ends."""
        values: list[int] = []
        ends, seen, level = [r.pos], set(), r.level
        try:
            low, high = self.allowed(r.cells)
        except ArithmeticError:
            # An empty list needs no bounds.
            low, high = 1, 0
        low, high = max(low, LOWEST), min(high, HIGHEST)
        while len(values) < most:
            found = self.starts[level].match(r.text, ends[-1])
            if found is None:
                self.missing(r, ends[-1], level, f"an integer {PLAINLY}")
                break
            value = int(found[1])
            if self.roots:
                high = len(values) + 1
            if not low <= value <= high:
                r.fail(out_of_range(value, low, high), found.end())
                break
            if value in seen or (self.is_sorted and values and value < values[-1]):
                r.fail(f"{value} comes again" if value in seen else f"{value} is out of order", found.end())
                break
            if self.is_distinct:
                seen.add(value)
            values.append(value)
            ends.append(found.end())
            level = self.level
        r.work_left -= len(values)
        return values, ends

    def read(self, r: Reading) -> Step | None:
        least, most = self.count(r.cells)
        least, most = max(least - self.roots, 0), most - self.roots
        if least > most:
            return r.fail("the list has no possible length", r.pos)
        values, ends = self.scan(r, most)

        def take(length: int) -> Step | None:
            if length:
                r.pos, r.level = ends[length], self.level
            r.cells[self.counted] = length + self.roots
            if self.name:
                r.cells[self.name] = Values(values[:length])
            if self.is_perm and max(values[:length], default=0) > length:
                return r.fail("the values are not a permutation")
            return self.next

        if isinstance(self.next, EndOfLine):
            least = max(least, len(values))
        return r.choose(self, range(len(values), least - 1, -1), take)


class Letters:
    """Each of `parts` is a letter, or the two ends of a range. Those of `once` come exactly once each."""

    def __init__(self, *parts: str, once: str = "", balanced: bool = False) -> None:
        ranges = "".join(f"{re.escape(part[0])}-{re.escape(part[-1])}" for part in parts)
        self.other, self.once, self.balanced = re.compile(f"[^{ranges}]|\n"), once, balanced
        self.has_rule = bool(once) or balanced

    def run(self, text: str, start: int, most: int) -> int:
        """How many letters come next, up to `most`."""
        end = min(start + most, len(text))
        other = self.other.search(text, start, end)
        return (other.start() if other else end) - start

    def broken_rule(self, text: str) -> str | None:
        for letter in self.once:
            if text.count(letter) != 1:
                return f"{letter!r} must come exactly once"
        depth = 0
        for letter in text if self.balanced else "":
            depth += 1 if letter == "(" else -1
            if depth < 0:
                break
        return "the brackets are not balanced" if depth else None


class Word(Item):
    """The count of balanced brackets is that of their pairs."""

    def __init__(
        self, count: Range, letters: Letters, counted: str | None = None, joins: Sequence[str] = ()
    ) -> None:
        super().__init__(joins)
        self.count, self.letters, self.counted, self.gives = count, letters, counted, [counted]
        self.per_count = 2 if letters.balanced else 1
        self.ends_at_separator = all(text and not letters.run(text, 0, 1) for text in self.separators[1:])

    def read(self, r: Reading) -> Step | None:
        least, most = self.count(r.cells)
        least, most = max(least, 0) * self.per_count, most * self.per_count
        if least > most:
            return r.fail("the word has no possible length", r.pos)
        separator = self.separators[r.level]
        is_there = r.text.startswith(separator, r.pos)
        start = r.pos + len(separator) * is_there
        found = self.letters.run(r.text, start, most) if is_there else 0
        r.work_left -= found

        def take(length: int) -> Step | None:
            if length:
                r.pos, r.level = start + length, self.level
            r.cells[self.counted] = length // self.per_count
            broken = self.letters.has_rule and self.letters.broken_rule(r.text[start : start + length])
            return r.fail(broken) if broken else self.next

        if found < least:
            if not found:
                return self.missing(r, r.pos, r.level, "a word of the shape's letters")
            return r.expected(start + found, f"letter {found + 1} of a word of the shape's letters")
        if isinstance(self.next, EndOfLine) or (self.ends_at_separator and least):
            return take(found)
        ways = [found, 0] if self.ends_at_separator and found else range(found, least - 1, -1)
        return r.choose(self, ways, take)


class Choice(Item):
    def __init__(self, *words: str, joins: Sequence[str] = ()) -> None:
        super().__init__(joins)
        longest_first = sorted(set(words), key=len, reverse=True)
        self.texts = [tuple(word and before + word for word in longest_first) for before in self.separators]
        self.wanted = " or ".join(map(repr, words[:8])) + " or another" * (len(words) > 8)

    def may_start(self, r: Reading) -> bool:
        return r.text.startswith(self.texts[r.level], r.pos)

    def read(self, r: Reading) -> Step | None:
        def take(length: int) -> Step:
            if length:
                r.pos, r.level = r.pos + length, self.level
            return self.next

        ways = [len(text) for text in self.texts[r.level] if r.text.startswith(text, r.pos)]
        return r.choose(self, ways, take) if ways else self.missing(r, r.pos, r.level, self.wanted)


class Grid(Step):
    def __init__(
        self, height: Range, width: Range, letters: Letters, rows: str | None = None, columns: str | None = None
    ) -> None:
        self.height, self.width, self.letters, self.gives = height, width, letters, [rows, columns]

    def read(self, r: Reading) -> Step | None:
        (least, most), (narrowest, widest) = self.height(r.cells), self.width(r.cells)
        least, narrowest = max(least, 0), max(narrowest, 0)
        if least > most or narrowest > widest:
            return r.fail("the grid has no possible size", r.pos)
        start = end = r.pos
        rows, width = 0, max(self.letters.run(r.text, start, widest), narrowest)
        while rows < most:
            found = self.letters.run(r.text, end, width)
            if found < width or not r.text.startswith("\n", end + width):
                wanted = f"letter {found + 1}" if found < width else "the end"
                r.expected(end + found, f"{wanted} of a row of {width} of the shape's letters")
                break
            rows, end = rows + 1, end + width + 1
        r.work_left -= end - start

        def take(height: int) -> Step | None:
            r.pos = start + height * (width + 1)
            r.cells.update(zip(self.gives, (height, width)))
            broken = self.letters.has_rule and self.letters.broken_rule(r.text[start : r.pos])
            return r.fail(broken) if broken else self.next

        return r.choose(self, range(rows, least - 1, -1), take)
