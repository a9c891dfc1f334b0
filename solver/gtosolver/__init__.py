"""A solver for hold'em, preflop and heads-up postflop. docs/python.md is the manual of these names.

Here and in each package, `__init__.pyi` lists what is exported. A name is imported on first use, so that a
program which reads a spot file waits neither for numba nor for HiGHS.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
