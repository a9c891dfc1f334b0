"""Seeded ways to spoil a good input: as text, as bytes, and as parsed data."""

import copy
import json
import re

_NUMBERS = (
    *("0", "-0", "-1", "1", "2", "7", "100", "101", "0.5", "1,5", ".", "1.", "1e5", "1e-99", "1e99", "1e999"),
    *("0.000000001", "1e-320", "nan", "inf", "-inf", "0x10", "1_0", "1/0", "2147483648", "999999999999"),
    *("9" * 19, "9" * 400, "9" * 5000, "0x" + "f" * 5000, "0." + "0" * 400 + "1", "²", "٣", "５", "½"),
)
_MARKS = (
    *"\"'`[]{}()<>,;:.-+*/\\|#=%$@!?~^& \t\n\r\0\x0b\x1a\x1c\x85\xa0\u2028\u200b\u202e\ufeff♠♥İıſßK𝔸",
    *("\\u0000", "\\ud800", "true", "null", "[]", "{}", '""', "1979-05-27", "07:32:00", "allin", "10"),
)
_VALUES = (
    *(None, True, False, 0, -1, 1, 3, 2**31, 2**63, 10**30, 10**99, 10**400, 0.5, -0.5, 1e-300, 1e300),
    *(float("nan"), float("inf"), "", " ", "x", "AA", "\0", "\ud800", "a" * 5000, [], {}, [[]], [None]),
    *([1, 2], ["a", "b"], {"a": 1}, [{}]),
)
_TOKEN = re.compile(r"[0-9.]+|[A-Za-z_]+|\s+|.", re.DOTALL)
_LONGEST = 300_000


def spoil_text(random, seeds):
    text = random.choice(seeds)
    for _ in range(random.choice((1, 1, 1, 2, 2, 3, 6))):
        spoil = _spoil_lines if "\n" in text and random.random() < 0.25 else _spoil_tokens
        text = spoil(random, text, random.choice(seeds))[:_LONGEST]
    return text


def _spoil_lines(random, text, other):
    lines = text.split("\n")
    place = random.randrange(len(lines))
    choices = ([], [lines[place]] * random.choice((2, 300)), [lines[place], random.choice(other.split("\n"))])
    lines[place : place + 1] = random.choice(choices)
    return "\n".join(lines)


def _spoil_tokens(random, text, other):
    tokens = _TOKEN.findall(text) or [""]
    place = random.randrange(len(tokens))
    numbers = [index for index, token in enumerate(tokens) if token[:1].isdigit()]
    span = slice(place, place + random.choice((1, 1, 2, 3, 8)))
    match random.randrange(10):
        case 0 | 1 | 2 if numbers:
            tokens[random.choice(numbers)] = random.choice(_NUMBERS)
        case 3:
            del tokens[span]
        case 4:
            tokens[span] *= random.choice((2, 2, 3, 60, 3000))
        case 5:
            tokens.insert(place, random.choice(_MARKS) * random.choice((1, 1, 1, 2, 400, 30_000)))
        case 6:
            tokens[place] = random.choice(_MARKS)
        case 7:
            del tokens[place:]
        case _:
            tokens[place : place + random.randrange(2)] = [random.choice(_TOKEN.findall(other) or [""])]
    return "".join(tokens)


def spoil_bytes(random, data):
    spoilt = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 8))):
        place, size = random.randrange(len(spoilt) + 1), random.choice((1, 1, 2, 8, 200))
        new = random.choice((random.randbytes(size), b"\xff" * size, b"\x7f" * size, bytes(size)))
        match random.randrange(8):
            case 0:
                del spoilt[place : random.choice((place + size, None))]
            case 1:
                spoilt[place:place] = new
            case _:
                spoilt[place : place + size] = new[: len(spoilt) - place]
    return bytes(spoilt)


def saved(random, text):
    """Mostly as UTF-8, but also in another encoding, or with damage."""
    data = text.encode(random.choice(("utf-8",) * 12 + ("utf-16", "utf-16-be", "cp1252")), "replace")
    return spoil_bytes(random, data) if random.random() < 0.05 else data


def spoil_data(random, data, values=_VALUES):
    """A copy of nested lists and tables, with a few items dropped, repeated, moved or of another kind."""
    holder = [copy.deepcopy(data)]
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        parent, key = _some_place(random, holder)
        old = parent[key]
        match random.randrange(8):
            case 0 if parent is not holder:
                del parent[key]
            case 1 if isinstance(old, list):
                parent[key] = old * random.choice((0, 2, 50))
            case 2:
                other, other_key = _some_place(random, holder)
                parent[key] = copy.deepcopy(other[other_key])
            case 3 | 4 if isinstance(old, str):
                parent[key] = spoil_text(random, [old])
            case 3 | 4 if isinstance(old, int):
                parent[key] = random.choice((old + 1, old - 1, -old, old * 1000))
            case 5 if isinstance(key, str):
                parent[spoil_text(random, [key])] = parent.pop(key)
            case _:
                parent[key] = copy.deepcopy(random.choice(values))
    return holder[0]


def spoil_json(texts, random):
    if random.random() < 0.5:
        return saved(random, spoil_text(random, texts))
    return json.dumps(spoil_data(random, json.loads(random.choice(texts)))).encode()


def spoil_toml_data(random, table):
    return spoil_data(random, table, [value for value in _VALUES if value not in (None, [None])])


def _some_place(random, holder):
    parent, key = holder, 0
    while isinstance(inner := parent[key], dict | list) and inner and random.random() < 0.9:
        parent, key = inner, random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    return parent, key
