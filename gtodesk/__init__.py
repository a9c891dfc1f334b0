"""The GTO Desk application: its window and its commands."""
