"""Which shapes an input must fit, and the exit status that says whether it does."""

from __future__ import annotations

import sys
from typing import NoReturn

from reading import Shape, located

VALID, INVALID = 42, 43


class Validator:
    """`groups` has, by the argument that selects it, the name of each group and the shapes of its inputs.

    An input of none of them must fit `shapes`, and with `needs_a_group` those of some group as well.
    """

    def __init__(
        self, shapes: list[Shape], groups: dict[str, tuple[str, list[Shape]]], needs_a_group: bool
    ) -> None:
        self.shapes, self.groups, self.needs_a_group = shapes, groups, needs_a_group

    def misfit(self, data: bytes, arguments: list[str]) -> str | None:
        """Where and why the input is not valid, if it is not. Other arguments are for other validators."""
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            return located(data.decode("latin-1"), error.start, "the input is not UTF-8")
        if text.startswith("\ufeff"):
            return located(text, 0, "the input starts with a byte order mark")
        if "\r" in text:
            return located(text, text.index("\r"), "a carriage return, but lines end with a line feed alone")
        if text and not text.endswith("\n"):
            return located(text, len(text), "the last line does not end with a line feed")

        def of_group(argument: str) -> str | None:
            name, shapes = self.groups[argument]
            reason = first_misfit(shapes, text)
            return reason and f"{reason} (in the group {name!r})"

        own = [argument for argument in arguments if argument in self.groups]
        if own:
            return next(filter(None, map(of_group, own)), None)
        reason = first_misfit(self.shapes, text)
        if reason or not self.needs_a_group:
            return reason
        for argument in self.groups:
            reason = of_group(argument)
            if not reason:
                return None
        return f"{reason}, and the input fits no other group either"

    def main(self) -> NoReturn:
        reason = self.misfit(sys.stdin.buffer.read(), sys.argv[1:])
        if reason:
            print(reason, file=sys.stderr)
        sys.exit(INVALID if reason else VALID)


def first_misfit(shapes: list[Shape], text: str) -> str | None:
    return next(filter(None, (shape.misfit(text) for shape in shapes)), None)
