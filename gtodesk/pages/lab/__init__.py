"""The Lab page: matrix games, skill models and toy poker."""
