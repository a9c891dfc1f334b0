"""What the user has open. Plain Python, with no Qt."""
