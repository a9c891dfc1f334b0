"""The `.gto` file, which holds a spot, its solve and the user's notes."""
