"""The one rule that turns an effect into a verdict."""

from math import isnan, nan

from semrep.stats.effect import Effect

MEANINGS = {
    "replicated": "The 95% interval is on the paper's side of zero and reaches the published size, "
    "if there is one. For a claim of no effect: it is equivalent to zero.",
    "weaker": "The interval is on the paper's side of zero, but wholly below the published size.",
    "inconclusive": "The interval includes zero, and the published size too if there is one.",
    "not_replicated": "The interval includes zero, and is wholly below the published size.",
    "contradicted": "The interval is on the other side of zero. For a claim of no effect: it "
    "excludes zero.",
    "holds": "The claim is about one example, and is true of it here.",
    "fails": "The claim is about one example, and is not true of it here.",
    "untestable": "Words, data or people are missing; the row says which.",
}
SUPPORTED = ("replicated", "holds")
_NEGLIGIBLE = {"r": 0.1, "rho": 0.1, "dz": 0.3, "d": 0.3}


def verdict(effect: Effect, published: float = nan, absence: bool = False) -> str:
    """The verdict on a claim that the effect is positive or, with `absence`, that there is none."""
    if effect.holds is not None:
        return "holds" if effect.holds else "fails"
    low, high, inner_low, inner_high = effect.bounds
    if absence:
        if max(-inner_low, inner_high) < _NEGLIGIBLE[effect.unit.split()[0]]:
            return "replicated"
        return "contradicted" if low > 0 or high < 0 else "inconclusive"
    if high < 0:
        return "contradicted"
    below_published = not isnan(published) and high < published
    if low > 0:
        return "weaker" if below_published else "replicated"
    return "not_replicated" if below_published else "inconclusive"
