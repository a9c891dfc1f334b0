"""The Set up page: ranges, board, sizes and the tree that they make."""
