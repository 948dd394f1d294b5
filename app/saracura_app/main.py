"""The `saracura` command. Workers import this file again, so nothing heavy belongs at its top."""

import atexit
import gc
import signal
import sys
from collections.abc import Sequence

from saracura.runtime.locales import find_system_locale, use_locale
from saracura_resources import CATALOGUES

OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # Ctrl-C ends a command at once. Python would first wait for each thread's kernel, which may take minutes.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Imports make many objects and little garbage, so collecting during them or at the exit only slows a command.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    from saracura_app.cli.dispatch import run

    use_locale(find_system_locale(CATALOGUES))
    return run(sys.argv[1:] if arguments is None else arguments)


if __name__ == "__main__":
    sys.exit(main())
