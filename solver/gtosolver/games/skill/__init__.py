"""Matrix games whose win rates move with the difference in skill."""
