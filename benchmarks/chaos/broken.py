"""`cambio-tg serve` with a broken commit, to show that the chaos run can fail.

The revision check is skipped in one millisecond of four, so a worker now and then overwrites what
another has written. With no check at all, no table would get past its lobby.
"""

import re
import sys

from cambio_tg.store import scripts

_CHECK = re.compile(r"~= (ARGV\[[^]]+\]) then return")


def main() -> None:
    scripts.COMMIT, found = _CHECK.subn(
        r"~= \1 and (\1 == '' or math.floor(ARGV[1] / 1000) % 4 ~= 0) then return", scripts.COMMIT
    )
    if found != 1 or "cambio_tg.store.store" in sys.modules:
        sys.exit("The commit's revision check has moved, so this cannot break it. Update chaos_broken.py.")

    from cambio_tg import cli

    cli.main()


if __name__ == "__main__":
    main()
