"""The Preflop page."""
