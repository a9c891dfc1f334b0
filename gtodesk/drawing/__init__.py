"""Painting that serves the screen and exported pictures alike."""
