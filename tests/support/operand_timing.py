"""When each kind of multiplier is shown the words of its operands, as its docstring says."""

from octacurve.spec.multiplier_plan import X_DELAY
from octacurve.spec.narrow_plan import NarrowPlan


def operand_words(plan, port, *, short):
    """Return the word that `port` has in each cycle that matters, counting from the start."""
    words = plan.element.words
    if isinstance(plan, NarrowPlan):
        return {X_DELAY + n: (n - 1) % words for n in range(plan.period(short=short))}
    delay = X_DELAY if port == "b" and words > 1 else 0
    return {delay + n: n for n in range(words)}
