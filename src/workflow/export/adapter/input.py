"""An ICPC input validator that accepts what all of the problem's own validators accept.

It may be called with the name of a folder of cases in settings.json.
"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import TypedDict

HERE = Path(__file__).resolve().parent


class Validator(TypedDict):
    command: list[str]
    accepts_with: list[int]


class Settings(TypedDict):
    validators: list[Validator]
    # The arguments of each validator.
    folders: dict[str, list[list[str]]]


def main() -> int:
    settings: Settings = json.loads((HERE / "settings.json").read_bytes())
    text = sys.stdin.buffer.read()
    for validator, arguments in zip(settings["validators"], settings["folders"]["".join(sys.argv[1:])]):
        command = [word.replace("{python}", sys.executable).replace("{dir}", str(HERE)) for word in validator["command"]]
        if subprocess.run(command + arguments, input=text, check=False).returncode not in validator["accepts_with"]:
            return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
