"""The Spot page: ranges, board, bet sizes and the betting tree that they make."""
