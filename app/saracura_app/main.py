"""The `saracura` command. Workers import this file again, so nothing heavy belongs at its top."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    from saracura_app.cli.dispatch import run

    return run(sys.argv[1:] if arguments is None else arguments)


if __name__ == "__main__":
    sys.exit(main())
