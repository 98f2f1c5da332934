"""How many divsteps invert every element.

From Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", with delta
starting at 1/2. A step takes (delta, f, g) to (1 - delta, g, (g - f) / 2) if g is odd and delta is
positive, and otherwise to (1 + delta, f, (g + f) / 2) or (1 + delta, f, g / 2), whichever is whole.
"""

from .field import Field


def steps_to_invert(field: Field) -> int:
    """After so many, g is zero for any 0 <= g <= f < 2^bits. `test_divstep_bound.py` proves it."""
    return -(-(9437 * field.bits + 1) // 4096)
