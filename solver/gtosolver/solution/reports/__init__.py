"""Figures worked out from node views: by group of hands, by runout, by decision, and between two solves."""
