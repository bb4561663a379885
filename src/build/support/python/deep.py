"""Usage: python deep.py STACK_MB SOLUTION ARGUMENTS...

Runs a solution on a thread with a large stack, where the system keeps the main one small.
"""

from __future__ import annotations

import builtins
import os
import sys
import threading
import types

# Python on Windows refuses a larger stack.
MOST_MB_ON_WINDOWS = 255


def run(main: types.ModuleType, raised: list[BaseException]) -> None:
    # The solution's own threads get the usual size.
    threading.stack_size(0)
    try:
        with open(sys.argv[0], "rb") as source:
            code = compile(source.read(), sys.argv[0], "exec", dont_inherit=True)
        exec(code, vars(main))  # noqa: S102
    except BaseException as error:  # noqa: BLE001
        own_frame = error.__traceback__
        raised.append(error.with_traceback(own_frame.tb_next if own_frame else None))


def start() -> None:
    stack_mb = int(sys.argv[1])
    if os.name == "nt":
        stack_mb = min(stack_mb, MOST_MB_ON_WINDOWS)
    del sys.argv[:2]
    sys.path[0] = os.path.dirname(sys.argv[0])
    main = types.ModuleType("__main__")
    vars(main).update(__file__=sys.argv[0], __builtins__=builtins)
    sys.modules["__main__"] = main

    raised: list[BaseException] = []
    threading.stack_size(stack_mb << 20)
    thread = threading.Thread(target=run, args=(main, raised))
    thread.start()
    thread.join()
    for error in raised:
        if isinstance(error, SystemExit):
            raise error
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


start()
