"""Evolutionary stability in a symmetric game."""

import numpy as np

from gtosolver.games.matrix.polytope import Exact, Vertex, vertices


def is_stable(payoffs: Exact, resident: Vertex) -> bool:
    """Whether no mutant can spread in a population that plays this symmetric equilibrium.

    Only a mix y of best responses to the resident x could, and it does unless (y - x) A (y - x) < 0. That
    form is y M y for a symmetric M, and has its maxima at symmetric equilibria of M, among them a vertex.
    """
    best = [index for index in range(len(payoffs)) if resident.responses >> index & 1]
    own = tuple(resident.mix[index] for index in best)
    table = np.array(payoffs, object)[np.ix_(best, best)]
    steps = np.identity(len(best), object) - np.array(own, object)
    form = steps @ (table + table.T) @ steps.T
    if any(form[index, index] >= 0 and own[index] != 1 for index in range(len(best))):
        return False  # a pure mutant spreads, which saves the search
    peaks = (peak.mix for peak in vertices(form.tolist()) if not peak.support & ~peak.responses)
    return all(mix == own or np.array(mix) @ form @ np.array(mix) < 0 for mix in peaks)
