"""An ICPC output validator that leaves the verdict to the problem's own checker, interactor or comparison.

It is called with INPUT ANSWER FEEDBACK_DIR and perhaps the name of a folder of cases in settings.json.
"""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import TypedDict

from compare import Comparison, difference, word_difference
from protocols import ACCEPTED, REJECTED, Call, Fault, Ruling, ask

HERE = Path(__file__).resolve().parent


class Folder(TypedDict):
    checker_options: list[str]
    out_of: float | None
    points: float
    # If not, a case that earns only a part of its points is rejected.
    gives_part: bool


class Settings(TypedDict):
    protocol: str
    checker: list[str] | None
    interactor: list[str] | None
    comparison: Comparison
    is_scored: bool
    writes_score: bool
    folders: dict[str, Folder]


def command(words: list[str]) -> list[str]:
    return [word.replace("{python}", sys.executable).replace("{dir}", str(HERE)) for word in words]


def is_text(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def check(settings: Settings, call: Call, options: list[str]) -> Ruling:
    if not settings["checker"]:
        found = difference(call.answer.read_bytes(), call.output.read_bytes(), settings["comparison"])
        return Ruling(None, found) if found else Ruling(1, "")
    try:
        return ask(command(settings["checker"]), call, options, is_dialogue=False)
    except Fault:
        # Few checkers in Python survive such bytes, and a contest must not stop for them.
        if is_text(call.output.read_bytes()) or not is_text(call.answer.read_bytes()):
            raise
        return Ruling(None, "the output is not UTF-8, and the checker could not read it")


def decide(settings: Settings, call: Call, options: list[str]) -> Ruling:
    if not settings["interactor"]:
        with call.output.open("wb") as output:
            shutil.copyfileobj(sys.stdin.buffer, output)
        return check(settings, call, options)
    call.output.touch()
    ruling = ask(command(settings["interactor"]), call, [], is_dialogue=True)
    if ruling.share is None or call.protocol != "testlib":
        return ruling
    # A testlib interactor may leave the real check to a checker or a comparison, of what it wrote.
    if settings["checker"]:
        checked = check(settings, call, options)
        return checked if checked.share is None or checked.share <= ruling.share else ruling
    answer, written = call.answer.read_bytes(), call.output.read_bytes()
    found = word_difference(answer, written, settings["comparison"]) if answer and written else None
    return Ruling(None, found) if found else ruling


def main() -> int:
    settings: Settings = json.loads((HERE / "settings.json").read_bytes())
    case_input, answer, feedback = (Path(word).absolute() for word in sys.argv[1:4])
    folder = settings["folders"]["".join(sys.argv[4:])]
    with tempfile.TemporaryDirectory(dir=feedback) as scratch:
        output = Path(scratch, "output")
        call = Call(settings["protocol"], case_input, answer, output, settings["is_scored"], folder["out_of"])
        try:
            share, message = decide(settings, call, folder["checker_options"])
        except Fault as fault:
            (feedback / "judgeerror.txt").write_text(str(fault), "utf-8")
            return 1
    (feedback / "judgemessage.txt").write_text(message, "utf-8")
    if share is None or (share < 1 and not folder["gives_part"]):
        return REJECTED
    if settings["writes_score"]:
        (feedback / "score.txt").write_text(f"{share * folder['points']}\n")
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
