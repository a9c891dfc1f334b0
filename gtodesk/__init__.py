"""The GTO Desk application: its window and its commands."""

import os

# Before numpy loads. Our matrices are small, and its threads would only spin on the solver's cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
