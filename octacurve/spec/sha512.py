"""The sizes and constants of SHA-512, from sections 5.3.4, 5.3.5 and 4.2.3 of FIPS 180-4."""

from itertools import count, islice

LANE_BITS = 64  # the standard's "word"; ours has 32 bits
BLOCK_BYTES = 128
DIGEST_BYTES = 64
ROUNDS = 80


def _root_fraction(number: int, degree: int) -> int:
    """Return the first LANE_BITS bits after the point of a root of `number`."""
    scaled, root = number << LANE_BITS * degree, 0
    for bit in reversed(range(LANE_BITS + number.bit_length())):
        if (root | 1 << bit) ** degree <= scaled:
            root |= 1 << bit
    return root % (1 << LANE_BITS)


_PRIMES = list(islice((n for n in count(2) if all(n % d for d in range(2, n))), ROUNDS))
INITIAL_CHAIN = tuple(_root_fraction(prime, 2) for prime in _PRIMES[:8])
SHA384_INITIAL_CHAIN = tuple(_root_fraction(prime, 2) for prime in _PRIMES[8:16])
ROUND_CONSTANTS = tuple(_root_fraction(prime, 3) for prime in _PRIMES)

# The rotations of a and of e; and those of W(t - 15) and of W(t - 2), whose last is a shift.
BIG_SIGMAS = (28, 34, 39), (14, 18, 41)
SMALL_SIGMAS = (1, 8, 7), (19, 61, 6)
