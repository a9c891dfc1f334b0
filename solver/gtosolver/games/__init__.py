"""Small games with exact answers: matrix games, skill models and toy poker."""
