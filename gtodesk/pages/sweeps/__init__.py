"""The Sweeps page: one input varied, and what it does to EVs and frequencies."""
