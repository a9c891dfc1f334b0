from .cards import (
    CARD_COUNT as CARD_COUNT,
    CELL_COMBOS as CELL_COMBOS,
    CELL_NAMES as CELL_NAMES,
    CELL_OF_COMBO as CELL_OF_COMBO,
    COMBO_CARDS as COMBO_CARDS,
    COMBO_COUNT as COMBO_COUNT,
    COMBO_NAMES as COMBO_NAMES,
    RANKS as RANKS,
    SUIT_LETTERS as SUIT_LETTERS,
    card_name as card_name,
    cards_text as cards_text,
    parse_cards as parse_cards,
    rank_of as rank_of,
    suit_of as suit_of,
)
from .decks import (
    IP as IP,
    MAX_TOY_HANDS as MAX_TOY_HANDS,
    OOP as OOP,
    PLAYER_KEYS as PLAYER_KEYS,
    PLAYERS as PLAYERS,
    HoldemDeck as HoldemDeck,
    check_board as check_board,
)
from .equity import (
    RangeComposition as RangeComposition,
    category_masks as category_masks,
    range_composition as range_composition,
    starting_equity as starting_equity,
)
from .evaluator import CardEffect as CardEffect
from .ranges import (
    EMPTY_RANGE as EMPTY_RANGE,
    FULL_RANGE as FULL_RANGE,
    Dialect as Dialect,
    ParsedRange as ParsedRange,
    PreflopRanking as PreflopRanking,
    Range as Range,
    read_range as read_range,
    top_range as top_range,
)
