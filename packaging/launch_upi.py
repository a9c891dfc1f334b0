"""Where the bundle's gtodesk-upi starts. A client waits a second for the greeting, so nothing runs first."""

import sys

from gtodesk.cli.upi import command

if sys.argv[1:]:
    from gtosolver.engine import warmup

    if sys.argv[1:] == [warmup.COMPILE_FLAG]:
        warmup.load_kernels()
        sys.exit()
command()
