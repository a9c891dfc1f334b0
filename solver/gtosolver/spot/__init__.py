"""The inputs of a solve: the spot, its bet sizes, its betting tree and its file."""
