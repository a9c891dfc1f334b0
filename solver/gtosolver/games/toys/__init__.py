"""Toy poker: formulas for the classic games, and spots that put them on the engine."""
