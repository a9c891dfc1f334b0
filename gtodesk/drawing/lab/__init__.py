"""The figures of the game lab."""
