"""Preflop for two to nine seats: the game, its solver, the value of a flop, and the solved games."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
