"""The compiled part of the engine. Nothing here allocates, checks bounds or holds the GIL."""
