"""The steps that hold others: `either`, repeats and graphs."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from reading import Block, Reading, Seen, Step

if TYPE_CHECKING:
    from reading import Formula, Range


class Either(Step):
    def __init__(self, *blocks: Block) -> None:
        self.blocks, self.heads = blocks, [Step() for _ in blocks]
        self.keeps = [key for block in blocks for key in block.keeps]

    def link(self, before: list[Step], scope: list[object]) -> list[Step]:
        super().link(before, scope)
        return [last for block, head in zip(self.blocks, self.heads) for last in block.link([head], list(scope))]

    def take(self, index: int) -> Step:
        return self.heads[index].next

    def read(self, r: Reading) -> Step | None:
        ways = [index for index, head in enumerate(self.heads) if head.next.may_start(r)]
        return r.choose(self, ways, self.take) if ways else r.expected(r.pos, "a line that the `either` allows")


class Repeat(Step):
    """`counter` is the name and the first value of the number that a `for` counts with."""

    def __init__(
        self,
        count: Range,
        body: Block,
        counter: tuple[str, Formula] | None = None,
        distinct: bool = False,
        counted: str | None = None,
    ) -> None:
        self.count, self.body, self.counter, self.distinct = count, body, counter, distinct
        self.counted, self.gives = counted, [counted]
        self.head, self.round = Step(), EndOfRound(self)

    def link(self, before: list[Step], scope: list[object]) -> list[Step]:
        # Its own cell holds the rounds so far, where the last of them ended, and what they printed.
        inner = [*scope, self, *self.body.keeps]
        self.round.link([], inner)
        inner += [self.counter[0]] if self.counter else []
        for last in self.body.link([self.head], inner):
            last.next = self.round
        return super().link(before, scope)

    def read(self, r: Reading) -> Step | None:
        least, most = self.count(r.cells)
        if max(least, 0) > most:
            return r.fail("the repeat has no possible count")
        for key in self.body.keeps:
            r.cells[key] = None
        r.cells[self] = (0, r.pos, Seen() if self.distinct else None)
        return self.go_on(r, 0, least, most)

    def go_on(self, r: Reading, done: int, least: int, most: int) -> Step | None:
        if done >= most:
            return self.leave(r, done)
        if done < least or not self.next.may_start(r):
            return self.enter(r, done)
        return r.choose(self.round, (1, 0), lambda more: self.enter(r, done) if more else self.leave(r, done))

    def enter(self, r: Reading, done: int) -> Step:
        if self.counter:
            r.cells[self.counter[0]] = self.counter[1](r.cells) + done
        return self.head.next

    def leave(self, r: Reading, done: int) -> Step:
        r.cells[self.counted] = done
        return self.next


class EndOfRound(Step):
    def __init__(self, repeat: Repeat) -> None:
        self.repeat = repeat

    def read(self, r: Reading) -> Step | None:
        repeat = self.repeat
        least, most = repeat.count(r.cells)
        done, start, seen = r.cells[repeat]
        if start == r.pos:
            # More rounds that read nothing are of no use, unless their number matters.
            r.work_left -= 1
            if r.work_left < 0 or (done >= least and not repeat.counted):
                return r.expected(r.pos, "another round of the repeat")
        if seen is not None:
            lines = tuple([line.rstrip(" \t\f") for line in r.text[start : r.pos].split("\n")])
            if not r.is_new(seen, lines):
                return r.fail("this is the same as an earlier round", start)
        r.cells[repeat] = (done + 1, r.pos, seen)
        return repeat.go_on(r, done + 1, least, most)


class Mark(Step):
    """Notes where reading stands."""

    def __init__(self) -> None:
        self.gives = [self]

    def read(self, r: Reading) -> Step | None:
        r.cells[self] = r.pos
        return self.next


class Graph(Step):
    """Lines that each start with an edge. The cell `name` gets the number of vertices up to the highest."""

    def __init__(self, name: str, edges: Repeat, *options: str) -> None:
        self.name, self.edges, self.options, self.gives = name, edges, options, [name]
        self.start = Mark()

    def link(self, before: list[Step], scope: list[object]) -> list[Step]:
        return super().link(Block(self.start, self.edges).link(before, scope), scope)

    def read(self, r: Reading) -> Step | None:
        start, options = r.cells[self.start], self.options
        first = int("zero-based" not in options)
        r.work_left -= r.pos - start
        edges: list[tuple[int, int]] = []
        seen = set()
        for line in r.text[start : r.pos].split("\n")[:-1]:
            words = line.split(" ", 2)
            edge = a, b = int(words[0]) - first, int(words[1]) - first
            key = edge if a < b or "directed" in options else (b, a)
            if a == b and "loops" not in options:
                return r.fail("the edge is a loop", start)
            if key in seen and "multi" not in options:
                return r.fail("the edge comes again", start)
            seen.add(key)
            edges.append(edge)
            start += len(line) + 1
        count = r.cells[self.name] = max(map(max, edges), default=0) + 1
        if "acyclic" in options and has_cycle(edges):
            return r.fail("the graph has a cycle")
        if "disconnected" not in options and not is_connected(count, edges):
            return r.fail("the graph is not connected")
        return self.next


def is_connected(vertices: int, edges: list[tuple[int, int]]) -> bool:
    if vertices > len(edges) + 1:
        return False
    parents = list(range(vertices))
    for a, b in edges:
        while parents[a] != a:
            parents[a] = a = parents[parents[a]]
        while parents[b] != b:
            parents[b] = b = parents[parents[b]]
        parents[a] = b
        vertices -= a != b
    return vertices == 1


def has_cycle(edges: list[tuple[int, int]]) -> bool:
    waiting, targets = Counter(b for _, b in edges), defaultdict(list)
    for a, b in edges:
        targets[a].append(b)
    ready = [vertex for vertex in targets if vertex not in waiting]
    while ready:
        for b in targets[ready.pop()]:
            waiting[b] -= 1
            if not waiting[b]:
                ready.append(b)
    return any(waiting.values())
