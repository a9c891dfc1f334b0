"""Where each program of the bundle starts."""

import multiprocessing
import sys
from pathlib import Path

from gtosolver.engine import warmup

multiprocessing.freeze_support()
if sys.argv[1:] == [warmup.COMPILE_FLAG]:
    warmup.load_kernels()
elif Path(sys.executable).stem == "gtodesk-upi":
    from gtodesk.cli.upi import command

    command()
else:
    from gtodesk.cli.main import main

    main()
