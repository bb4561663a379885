"""Calls a checker or an interactor in its own protocol, and reads what it made of an output."""

from __future__ import annotations

import math
import re
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

ACCEPTED, REJECTED = 42, 43
TESTLIB_POINTS = 7
TESTLIB_PART = "partially correct ("
TESTLIB_REJECTIONS = ("wrong answer ", "wrong output format ", "FAIL ")
# Python and Java exit with 1 after these, which testlib uses for a wrong answer.
EXCEPTIONS = ("Traceback (most recent call last)", "Exception in thread", "Error: Main method not found")
REJECTION_IN_WORDS = re.compile(r"(wa|wrong|incorrect)\s*$|wa:|wrong answer", re.IGNORECASE)


class Fault(Exception):
    """The problem's own program has failed, so there is no verdict."""


class Ruling(NamedTuple):
    # Of the case's points, from 0 to 1. None rejects the output.
    share: float | None
    message: str


class Call(NamedTuple):
    protocol: str
    input: Path
    answer: Path
    output: Path
    is_scored: bool
    # The number of points that stands for all of them.
    out_of: float | None


def number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def share_of(mark: float | None, out_of: float | None = None) -> float:
    if mark is None:
        raise Fault("it gave a score, but no number for it")
    if out_of is not None and (abs(mark - out_of) <= 1e-6 or out_of == 0 < mark):
        return 1
    if not 0 <= mark <= (out_of or 1):
        raise Fault(f"it gave {mark}, which is outside 0 to {out_of or 1}")
    return mark / (out_of or 1)


def testlib_points(lines: list[str]) -> float | None:
    """The number of `quitp`. A line that starts with the word is surer than one that only holds it."""

    def in_line(line: str) -> float | None:
        marks = (number(word) for word in re.findall(r"points \s*(?=(\S+))", line.split(TESTLIB_PART)[0]))
        return next((mark for mark in marks if mark is not None), None)

    results = [line for line in lines if line.startswith("points ") or TESTLIB_PART in line]
    marks = [mark for mark in map(in_line, results[-1:] or lines) if mark is not None]
    return marks[0] if len(marks) == 1 else None


def testlib_percent(lines: list[str], code: int) -> float | None:
    """The number of `_pc`, whose exit code may be that of another result. In doubt, the lesser is taken."""
    starts = [at for at, line in enumerate(lines) if TESTLIB_PART in line and not line.startswith(TESTLIB_REJECTIONS)]
    if not starts:
        return None
    rest = lines[starts[-1] :]
    percent = number(rest[0].partition(TESTLIB_PART)[2].partition(")")[0])
    if code == 0 and percent != 0 and any(line.startswith("ok ") for line in rest):
        return None
    if code in (1, 2, 3, 4, 8) and (percent != code or any(line.startswith(TESTLIB_REJECTIONS) for line in rest)):
        return None
    return percent


def share_by_exit(call: Call, code: int, stdout: str, said: str) -> float | None:
    if call.protocol == "cms" and code == 0:
        return share_of(number(stdout.partition("\n")[0])) or None
    if call.protocol == "testlib" and code >= 0:
        lines = said.split("\n")
        points, percent = testlib_points(lines), testlib_percent(lines, code)
        if code == TESTLIB_POINTS and (points is not None or percent is None):
            return None if points == 0 else share_of(points, call.out_of)
        if percent is not None:
            return share_of(percent / 100) or None
        if code in (1, 2, 4, 8) and not any(sign in said for sign in EXCEPTIONS):
            return None
    if code == 0 and REJECTION_IN_WORDS.match(said.lstrip().partition("\n")[0]):
        raise Fault("it rejected in words, but ended with exit code 0")
    if code == 0:
        return 1
    if call.protocol == "boj" and (code == -signal.SIGABRT or (code > 0 and code not in (ACCEPTED, REJECTED))):
        return None
    raise Fault(f"it ended with status {code}")


def share_by_feedback(call: Call, code: int, feedback: dict[str, str]) -> float | None:
    if code not in (ACCEPTED, REJECTED):
        raise Fault(f"it ended with status {code}, not 42 or 43")
    scales = {"score_multiplier.txt": None, **({"score.txt": call.out_of} if call.is_scored else {})}
    shares = [share_of(number(feedback[name]), scale) for name, scale in scales.items() if name in feedback]
    if len(shares) > 1 or "nextpass.in" in feedback or (code == REJECTED and call.is_scored and any(shares)):
        raise Fault(f"its feedback does not go with status {code}: {', '.join(feedback)}")
    return None if code == REJECTED else min(shares, default=1)


def ask(command: list[str], call: Call, options: list[str], is_dialogue: bool) -> Ruling:
    """An interactor gets this program's own stdin and stdout."""
    folder = call.output.with_name("dialogue" if is_dialogue else "check")
    folder.mkdir()
    arguments: dict[str, list[object]] = {
        "testlib": [call.input, call.output, call.answer],
        "cms": [call.input, call.answer, call.output],
        "boj": [call.input, call.answer, call.output, 0],
        "icpc": [call.input, call.answer, f"{folder}/"],
    }
    ended = subprocess.run(
        [*command, *map(str, arguments[call.protocol]), *options],
        input=None if is_dialogue else call.output.read_bytes() if call.protocol == "icpc" else b"",
        stdout=None if is_dialogue else subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=call.output.parent,
        # With SIGPIPE left ignored, an interactor outlives a solution that ends too early.
        restore_signals=False,
        check=False,
    )
    stdout, stderr = ((text or b"").decode(errors="replace") for text in (ended.stdout, ended.stderr))
    said = stderr if stderr.strip() or call.protocol == "cms" else stdout
    feedback = {path.name: path.read_text("utf-8", "replace") for path in folder.iterdir() if path.is_file()}
    message = "".join(feedback.get(name, "") for name in ("judgemessage.txt", "teammessage.txt")) or said
    try:
        if call.protocol == "icpc":
            return Ruling(share_by_feedback(call, ended.returncode, feedback), message)
        return Ruling(share_by_exit(call, ended.returncode, stdout, said), message)
    except Fault as fault:
        raise Fault(f"the {'interactor' if is_dialogue else 'checker'} failed: {fault}\n{message}") from None
