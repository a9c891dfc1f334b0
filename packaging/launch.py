"""Where the bundle's gtodesk and gtodesk-app start."""

import multiprocessing
import sys

from gtosolver.engine import warmup

multiprocessing.freeze_support()
if sys.argv[1:] == [warmup.COMPILE_FLAG]:
    warmup.load_kernels()
else:
    from gtodesk.cli.main import main

    main()
