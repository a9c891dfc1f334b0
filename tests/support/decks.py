"""Hold'em decks from text."""

from gtosolver.poker.cards import parse_cards
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.poker.ranges import Range


def holdem(board, oop, ip):
    return HoldemDeck(parse_cards(board), (Range.parse(oop), Range.parse(ip)))
