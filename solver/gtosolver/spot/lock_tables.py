"""The [[lock]] and [[model]] tables of a spot file."""

from decimal import Decimal

from gtosolver.errors import InputError
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.spot.actions import ActionKind, plain_word
from gtosolver.spot.amounts import number_text, parse_number, parse_share
from gtosolver.spot.fields import Table, as_choice, as_list, as_table, as_text
from gtosolver.spot.locks import Lock
from gtosolver.spot.models import FACINGS, Model, ModelRule
from gtosolver.spot.sizes import STREET_KEYS

LEAST_BARE_SHIFT = 2  # 1 could be one point, or the whole range

_ACTION_KEYS = [kind.value for kind in ActionKind]


def read_line(value: object) -> str:
    return " ".join(map(plain_word, as_text(value).split()))


def read_player(value: object) -> int:
    return PLAYER_KEYS.index(as_choice(value, PLAYER_KEYS))


def lock_from_table(value: object) -> Lock:
    table = as_table(value, ("line", "hands", "play"))
    if "line" not in table or "play" not in table:
        raise InputError('A lock needs a line and a play, like line = "x b94" and play = { f = 1 }.')
    play = tuple(pair for item in as_table(table["play"]).items() for pair in _frequencies(*item))
    return Lock(read_line(table["line"]), play, as_text(table.get("hands", "")).strip())


def _frequencies(word: str, value: object) -> list[tuple[str, float]]:
    # To TOML, an unquoted key such as b7.5 is the key 5 in a table b7.
    if isinstance(value, dict):
        return [pair for key, inner in value.items() for pair in _frequencies(f"{word}.{key}", inner)]
    frequency = parse_share(value) if str(value).strip().endswith("%") else parse_number(value)
    return [(plain_word(word.strip()), float(frequency))]


def lock_to_table(lock: Lock) -> Table:
    hands = {"hands": lock.hands} if lock.hands else {}
    return {"line": lock.line, **hands, "play": {word: float(share) for word, share in lock.play}}


def model_from_table(value: object) -> Model:
    table = as_table(value, ("name", "player", "rule", "lock"))
    name = as_text(table.get("name", "")).strip()
    try:
        if "player" not in table:
            raise InputError('It needs a player, "oop" or "ip".')
        player = read_player(table["player"])
        rules = tuple(map(_rule_from_table, as_list(table.get("rule", []))))
        locks = tuple(map(lock_from_table, as_list(table.get("lock", []))))
    except InputError as error:
        raise InputError(f'Model "{name}": {error}', "model") from None
    return Model(name, player, rules, locks)


def _rule_from_table(value: object) -> ModelRule:
    table = as_table(value, ("street", "facing", "shift"))
    shifts = as_table(table.get("shift", {}), _ACTION_KEYS)
    return ModelRule(
        tuple(
            (ActionKind(key), float(parse_share(shift, LEAST_BARE_SHIFT))) for key, shift in shifts.items()
        ),
        STREET_KEYS.index(as_choice(table["street"], STREET_KEYS)) if table.get("street") else None,
        as_choice(table["facing"], FACINGS) if table.get("facing") else None,
    )


def model_to_table(model: Model) -> Table:
    table: Table = {"name": model.name, "player": PLAYER_KEYS[model.player]}
    if model.rules:
        table["rule"] = [_rule_to_table(rule) for rule in model.rules]
    if model.locks:
        table["lock"] = [lock_to_table(lock) for lock in model.locks]
    return table


def _rule_to_table(rule: ModelRule) -> Table:
    table: Table = {} if rule.street is None else {"street": STREET_KEYS[rule.street]}
    if rule.facing:
        table["facing"] = rule.facing
    table["shift"] = {
        kind.value: f"{'+' * (shift >= 0)}{number_text(Decimal(str(shift)) * 100)}%"
        for kind, shift in rule.shifts
    }
    return table
