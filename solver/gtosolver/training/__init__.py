"""Drills against a solution, their grades, and the record of them."""
