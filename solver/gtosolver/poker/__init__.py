"""Cards, decks, ranges, hand strength and equity."""
