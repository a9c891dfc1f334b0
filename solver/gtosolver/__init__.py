"""A solver for heads-up postflop poker."""
