"""Games in which two players choose at once from a table of payoffs."""
