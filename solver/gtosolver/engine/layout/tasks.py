"""Cutting a street's work into tasks. The spot alone decides the cut, so threads never change a result."""

import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.engine.kernels.records import TASK

ENOUGH_TASKS = 64  # keeps 32 threads busy; more would only add slots to sum


def slots_per_parent(parents: int, groups: int) -> int:
    return -(-ENOUGH_TASKS // (parents * groups))


def cut_tasks(boards: AnyArray, parents: AnyArray | None, groups: int) -> AnyArray:
    """(groups, slots) of TASK. Each parent's boards are shared among slots, which are noted in `parents`."""
    families = np.bincount(boards["parent"])
    slots = np.minimum(families, slots_per_parent(len(families), groups))
    bounds, first = [0], 0
    for family, count in zip(families.tolist(), slots.tolist(), strict=True):
        bounds += [first + family * (slot + 1) // count for slot in range(count)]
        first += family
    if parents is not None:
        parents["last_slot"] = np.cumsum(slots)
        parents["first_slot"] = parents["last_slot"] - slots
    tasks = np.zeros((groups, len(bounds) - 1), TASK)
    tasks["first_board"], tasks["last_board"] = bounds[:-1], bounds[1:]
    tasks["group"], tasks["slot"] = np.indices(tasks.shape)
    return tasks
