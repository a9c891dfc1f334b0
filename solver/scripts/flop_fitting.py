"""Fitting the flop model to solved cases: least squares by Adam, and then the bias of sampled rivers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from flop_cases import MORE_RIVERS, PAIRED, PIECE_SIZE

from gtosolver.arrays import AnyArray
from gtosolver.batch.flops import all_flops
from gtosolver.cards.evaluator import STRAIGHTS
from gtosolver.preflop.classes import CLASSES, COMBOS, HIGH_RANK, LOW_RANK
from gtosolver.preflop.flop_features import SAMPLING, Evidence, flop_features
from gtosolver.preflop.flop_model import FlopModel, FlopStakes, ModelInputs, model_inputs
from gtosolver.preflop.flop_solves import SAMPLED_RIVERS

UNITS, FEATURES = (64, 48), 26
STEPS, BATCH, RATE, DECAY = 20_000, 8, 6e-3, 0.1
SAMPLING_RIDGE = 1e-3
_FITTED = ("of_class", "of_context", "of_hand", "hidden", "hidden_of_context", "output", "output_bias")


@cache
def all_features() -> tuple[dict[tuple[int, ...], int], AnyArray, AnyArray, AnyArray]:
    """Each class of flops' index and weight, and its `flop_features`."""
    flops = all_flops()
    features, left = (
        np.array(each, np.float32) for each in zip(*(flop_features(f.cards) for f in flops), strict=True)
    )
    return (
        {flop.cards: n for n, flop in enumerate(flops)},
        np.array([flop.weight for flop in flops]),
        features,
        left,
    )


def evidence_of(model: FlopModel, cases: dict[str, AnyArray], solved: AnyArray, rivers: int) -> Evidence:
    numbers, _, features, left = all_features()
    flops = [numbers[tuple(flop)] for flop in cases["flops"].tolist()]
    return Evidence.of(
        model, cases["ranges"], FlopStakes(*cases["stakes"].T), solved, features[flops], left[flops], rivers
    )


def load_pieces(paths: Sequence[Path]) -> dict[str, AnyArray]:
    pieces = [dict(np.load(path)) for path in paths]
    return {key: np.concatenate([piece[key] for piece in pieces]) for key in pieces[0]}


def fit_model(paths: Sequence[Path], seed: int = 0) -> FlopModel:
    rng, cases = np.random.default_rng(seed), load_pieces(paths)
    model = _untrained(rng)
    evidence = evidence_of(model, cases, cases["solved"], SAMPLED_RIVERS)
    evidence.terms[..., SAMPLING] = 0  # So the edge takes in that bias, until it is measured.
    model = _trained(model, evidence, rng)
    is_paired = np.arange(len(cases["flops"])) % PIECE_SIZE < PAIRED
    paired = {key: cases[key][is_paired] for key in ("flops", "ranges", "stakes", "solved")}
    few = evidence_of(model, paired, paired["solved"], SAMPLED_RIVERS)
    return _without_bias(model, few, evidence_of(model, paired, cases["solved_again"], MORE_RIVERS))


def _untrained(rng: np.random.Generator) -> FlopModel:
    _, weights, features, left = all_features()
    chances = weights[:, None] * left
    means = np.einsum("fc,fck->ck", chances, features) / chances.sum(axis=0)[:, None]
    variances, vectors = np.linalg.eigh(np.cov((features - means).reshape(-1, means.shape[1]).T))
    inputs = model_inputs(np.ones((1, 2, CLASSES)), FlopStakes(*np.ones((3, 1))))
    context, (first, second), outputs = inputs.context.shape[-1], UNITS, SAMPLING + 2 + FEATURES
    arrays = (
        rng.normal(0, 0.3, (_class_traits().shape[1], first))
        * (np.abs(_class_traits()).max(axis=0) > 0.4)[:, None],
        rng.normal(0, 0.12, (context, first)),
        rng.normal(0, 0.4, (inputs.hands.shape[-1], first)),
        rng.normal(0, 0.15, (first, second)),
        rng.normal(0, 0.05, (context, second)),
        rng.normal(0, 0.01, (second, outputs)) * (np.arange(outputs) != SAMPLING),
        np.zeros(outputs),
        means,
        (vectors / np.sqrt(variances + 1e-3) / 4)[:, -FEATURES:],
    )
    return FlopModel(*(array.astype(np.float32) for array in arrays))


@cache
def _class_traits() -> AnyArray:
    """(classes, traits). Those that few classes share are scaled down, so that they are learnt slowly."""
    high, low, is_pair = HIGH_RANK, LOW_RANK, COMBOS == 6
    straights = sum(straight >> high & straight >> low & 1 for straight in STRAIGHTS) * ~is_pair
    broad = [
        np.ones(CLASSES),
        high / 6 - 1.3,
        low / 6 - 0.7,
        1.5 * is_pair,
        (COMBOS == 4) - 0.5,
        (straights - 1) / 2,
    ]
    broad += [
        high == 12,
        high == 11,
        low >= 8,
        is_pair * (high / 6 - 1),
        low == 12,
        is_pair * (high >= 11),
        high + low == 23,
    ]
    ranks = np.hstack([np.eye(13)[high], np.eye(13)[low], np.eye(13)[high] * is_pair[:, None]])
    return np.hstack([np.array(broad).T, 0.3 * ranks, 0.1 * np.eye(CLASSES)]).astype(np.float32)


def rows_of(evidence: Evidence, rows: AnyArray | slice) -> Evidence:
    return Evidence(
        ModelInputs(*(each[rows] for each in evidence.inputs)), *(each[rows] for each in evidence[1:])
    )


def loss_weights(evidence: Evidence) -> AnyArray:
    """Deep flops are noisier."""
    return np.asarray(evidence.weights / (evidence.inputs.scale[:, None, None] ** 2 + 0.05))


def _trained(model: FlopModel, evidence: Evidence, rng: np.random.Generator) -> FlopModel:
    """While it is trained, `of_class` is by trait and not by class."""
    fitted, cases = {name: getattr(model, name) for name in _FITTED}, len(evidence.gains)
    means, squares = ({name: np.zeros_like(array) for name, array in fitted.items()} for _ in range(2))
    order = np.concatenate([rng.permutation(cases) for _ in range(STEPS * BATCH // cases + 1)])
    for step in range(STEPS):
        current = replace(model, of_class=_class_traits() @ model.of_class)
        rate = np.float32(RATE * min((step + 1) / 100, 1 - step / STEPS))
        for name, slope in zip(
            _FITTED, _gradients(current, rows_of(evidence, order[step * BATCH :][:BATCH])), strict=True
        ):
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            fitted[name] -= rate * (
                means[name] / (np.sqrt(squares[name] / (1 - 0.99 ** (step + 1))) + 1e-8)
                + DECAY * fitted[name]
            )
    return replace(model, of_class=_class_traits() @ model.of_class)


def _gradients(model: FlopModel, batch: Evidence) -> tuple[AnyArray, ...]:
    """Of the weighted squared error, in the order of `_FITTED`."""
    first, second, outputs = (each.reshape(-1, each.shape[-1]) for each in model.layers(batch.inputs))
    terms, context = batch.terms.reshape(outputs.shape), batch.inputs.context.reshape(2 * BATCH, -1)
    errors = (np.einsum("rk,rk->r", outputs, terms) - batch.gains.ravel()) * loss_weights(batch).ravel()
    at_outputs = errors[:, None] * terms
    at_second = (at_outputs @ model.output.T) * (second > 0)
    at_first = (at_second @ model.hidden.T) * (first > 0)
    by_class = at_first.reshape(2 * BATCH, CLASSES, -1)
    return (
        _class_traits().T @ by_class.sum(axis=0),
        context.T @ by_class.sum(axis=1),
        batch.inputs.hands.reshape(len(first), -1).T @ at_first,
        first.T @ at_second,
        context.T @ at_second.reshape(2 * BATCH, CLASSES, -1).sum(axis=1),
        second.T @ at_outputs,
        at_outputs.sum(axis=0),
    )


def _without_bias(model: FlopModel, few: Evidence, more: Evidence) -> FlopModel:
    """The same flop solved twice has the same luck, so the difference shows the bias with little noise."""
    hidden = model.layers(few.inputs)[1].reshape(few.gains.size, -1)
    rows = np.column_stack([hidden, np.ones(len(hidden))]) * (few.terms - more.terms)[..., SAMPLING].reshape(
        -1, 1
    )
    weighted = rows.T.astype(np.float64) * loss_weights(few).ravel()
    gram = weighted @ rows
    ridge = SAMPLING_RIDGE * np.trace(gram) * np.eye(len(gram))
    bias = np.linalg.solve(gram + ridge, weighted @ (few.surprises(model) - more.surprises(model)).ravel())
    output = np.vstack([model.output, model.output_bias])
    output[:, 0] -= bias
    output[:, SAMPLING] = bias
    return replace(model, output=output[:-1], output_bias=output[-1])
