"""A played hand's review, graded as the trainer grades a drill."""

from dataclasses import replace

from gtosolver.game.tree import locate
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.hand_review import HandReview, ReviewedDecision, review_hand
from gtosolver.solution.solution import Solution
from gtosolver.training.drills import grade_decision


def graded_review(
    solution: Solution, line: str, hero: int, hand: str, progress: ProgressToken = NO_PROGRESS
) -> HandReview:
    """As in a drill, a right action costs nothing. Decisions with one action are left out."""
    review = review_hand(solution, line, hero, hand, progress)
    index = solution.spot.deck.hand_names(hero).index(hand)

    def graded(decision: ReviewedDecision) -> ReviewedDecision:
        if (view := decision.view) is None or decision.best is None:
            return decision
        found = grade_decision(view, index, view.actions.index(decision.action), quick=solution.quick)
        cost = 0.0 if found.grade.is_right else decision.cost
        return replace(decision, grade=found.grade.value, cost=cost, best=view.actions[found.best])

    choices = (each for each in review.decisions if not locate(solution.tree, each.line).node.is_forced)
    return replace(review, decisions=tuple(map(graded, choices)))
