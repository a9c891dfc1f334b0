"""What a drill says of the strategy that it grades by, which is not always GTO."""

from typing import NamedTuple

from gtosolver.training import AnySource, DrillOpponent, PreflopSource, RuleSource

_INVITATION = "Drill decisions or whole hands, preflop or from a solved spot, graded by their EV loss."


class DrillTexts(NamedTuple):
    strategy: str = "GTO"
    """As a column's heading."""
    phrase: str = "GTO"
    """The same within a sentence."""
    opponent: str = "GTO"
    title: str = "Play against GTO"
    invitation: str = _INVITATION


def drill_texts(source: AnySource, opponent: DrillOpponent | None) -> DrillTexts:
    def named(strategy: str, invitation: str, against: str = "") -> DrillTexts:
        phrase = f"the {strategy.lower()}"
        return DrillTexts(
            strategy, phrase, against or phrase, f"Play against {against or phrase}", invitation
        )

    if isinstance(source, RuleSource):
        rules = named("Simple rules", "You are graded by the rules, which are not GTO.")
        return rules._replace(title="Play by simple rules")
    if opponent is not None:
        return named("Max exploit", "You are graded by its max exploit, which is not GTO.", "the model")
    if not isinstance(source, PreflopSource) and source.departure:
        return named("Fixed strategy", source.departure)
    if (source.game if isinstance(source, PreflopSource) else source.spot).locks:
        return named("Locked solve", "You are graded by a solve with node locks, which is not plain GTO.")
    return DrillTexts()
