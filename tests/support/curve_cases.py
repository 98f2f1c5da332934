"""Requests for any target: known answers, boundaries built from the curve equations, random.

A curve is given by its name. A constant that names no curve is for 25519.
"""

import random
from contextlib import suppress
from dataclasses import replace

import special_points as special

from octacurve.errors import RequestError
from octacurve.protocol.requests import Exchange, Multiply, Public, Sign, Verify
from octacurve.sim import reference as ref
from octacurve.sim.reference import ED25519, EDWARDS, MONTGOMERY, NEUTRAL, to_bytes, to_int
from octacurve.spec.curves import CURVE448, CURVES

L, P = ED25519.order, ED25519.p

TWIST_ORDER = special.twist_order("25519")
TORSION = special.torsion("25519")
OFF_CURVE = special.off_curve("25519")
NON_CANONICAL = special.non_canonical("25519")
EDGE_SCALARS = special.edge_scalars("25519")
_hex = bytes.fromhex


def expected(request):
    """Return the reference's result, or None if the request must be refused."""
    curve = request.curve.name
    match request:
        case Exchange(scalar, u):
            shared = MONTGOMERY[curve].exchange(scalar, u)
            return shared if any(shared) else None
        case Multiply():
            return EDWARDS[curve].mul(**request.operands)
        case Public():
            return EDWARDS[curve].public(**request.operands)
        case Sign(seed, message, context, prehash, hedged=False):
            return EDWARDS[curve].sign(seed, message, context, prehash)
    return EDWARDS[curve].verify(**request.operands)


def result_on(target, request):
    """Return the target's result, or None if it refuses the request."""
    with suppress(RequestError):
        return target.run(request).result
    return None


def verification_of(signing, signature):
    curve = signing.curve.name
    public = EDWARDS[curve].public(signing.seed)
    return Verify(
        public, signing.message, signature, signing.context, signing.prehash, curve=CURVES[curve]
    )


def u_of(point):
    return (1 + point.y) * pow(1 - point.y, -1, P) % P


# Known answers, from RFC 7748 section 5.2 and RFC 8032 section 7

_SEED = _hex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
_SIGNATURES = {
    Sign(_SEED, b""): _hex(
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
        "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b"
    ),
    Sign(
        _hex("0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6"),
        _hex("f726936d19c800494e3fdaff20b276a8"),
        context=b"foo",
    ): _hex(
        "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
        "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d"
    ),
    Sign(
        _hex("833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42"),
        b"abc",
        prehash=True,
    ): _hex(
        "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
        "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406"
    ),
}
KNOWN_ANSWERS = {
    Exchange(
        _hex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"),
        _hex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"),
    ): _hex("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"),
    Exchange(
        _hex("4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d"),
        _hex("e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493"),
    ): _hex("95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957"),
    Public(_SEED): _hex("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"),
    **_SIGNATURES,
    **{verification_of(*signed): True for signed in _SIGNATURES.items()},
}

_SEED_448 = _hex(
    "c4eab05d357007c632f3dbb48489924d552b08fe0c353a0d4a1f00acda"
    "2c463afbea67c5e8d2877c5e3bc397a659949ef8021e954e0a12274e"
)
_SIGNATURES_448 = {
    Sign(_SEED_448, b"\3", context=b"foo", curve=CURVE448): _hex(
        "d4f8f6131770dd46f40867d6fd5d5055de43541f8c5e35abbcd001b32a89f7d2151f7647f11d"
        "8ca2ae279fb842d607217fce6e042f6815ea000c85741de5c8da1144a6a1aba7f96de42505d7"
        "a7298524fda538fccbbb754f578c1cad10d54d0d5428407e85dcbc98a49155c13764e66c3c00"
    ),
    Sign(
        _hex(
            "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96d"
            "ca3d42ef7822e0d5104127dc05d6dbefde69e3ab2cec7c867c6e2c49"
        ),
        b"abc",
        prehash=True,
        curve=CURVE448,
    ): _hex(
        "822f6901f7480f3d5f562c592994d9693602875614483256505600bbc281ae381f54d6bce2ea"
        "911574932f52a4e6cadd78769375ec3ffd1b801a0d9b3f4030cd433964b6457ea39476511214"
        "f97469b57dd32dbc560a9a94d00bff07620464a3ad203df7dc7ce360c3cd3696d9d9fab90f00"
    ),
}
KNOWN_ANSWERS_448 = {
    Exchange(
        _hex(
            "203d494428b8399352665ddca42f9de8fef600908e0d461cb021f8c5"
            "38345dd77c3e4806e25f46d3315c44e0a5b4371282dd2c8d5be3095f"
        ),
        _hex(
            "0fbcc2f993cd56d3305b0b7d9e55d4c1a8fb5dbb52f8e9a1e9b6201b"
            "165d015894e56c4d3570bee52fe205e28a78b91cdfbde71ce8d157db"
        ),
        curve=CURVE448,
    ): _hex(
        "884a02576239ff7a2f2f63b2db6a9ff37047ac13568e1e30fe63c4a7"
        "ad1b3ee3a5700df34321d62077e63633c575c1c954514e99da7c179d"
    ),
    Public(_SEED_448, curve=CURVE448): _hex(
        "43ba28f430cdff456ae531545f7ecd0ac834a55d9358c0372bfa0c6c67"
        "98c0866aea01eb00742802b8438ea4cb82169c235160627b4c3a9480"
    ),
    **_SIGNATURES_448,
    **{verification_of(*signed): True for signed in _SIGNATURES_448.items()},
}
AFTER_1000_ITERATIONS = _hex("684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51")


def iterate_x25519(x25519, iterations):
    scalar = u = to_bytes(9)
    for _ in range(iterations):
        scalar, u = x25519(scalar, u), scalar
    return scalar


# Boundary requests. Each family takes a source of randomness for what does not matter.


def _exchange(rng, curve, scalar=None, u=None):
    group = MONTGOMERY[curve]
    given = (rng.getrandbits(8 * group.size) if each is None else each for each in (scalar, u))
    return Exchange(*map(group.to_bytes, given), curve=CURVES[curve])


def exchange_scalars(rng, curve):
    """Clamping must undo the low bits and the top ones, whatever they were."""
    group = MONTGOMERY[curve]
    full = 256**group.size
    for scalar in (0, group.cofactor - 1, full // 4, full // 2, full - 1, full // 3):
        yield _exchange(rng, curve, scalar=scalar)


def exchange_unreduced_u(rng, curve):
    group = MONTGOMERY[curve]
    p, top, full = group.p, 2**group.bits, 256**group.size
    for u in sorted({2, p - 2, p + 2, p + group.base_u, top - 1, (top + 9) % full, full - 1}):
        yield _exchange(rng, curve, u=u)


def exchange_small_order(rng, curve):
    group = MONTGOMERY[curve]
    p, top = group.p, 2**group.bits
    for u in (0, *special.u_by_torsion(curve), p, p + 1, top, top + p + 1):
        if u < 256**group.size:
            yield _exchange(rng, curve, u=u)


def exchange_mixed_order(rng, curve):
    """Inverting u adds the point of order 2."""
    group = MONTGOMERY[curve]
    for u in (pow(group.base_u, -1, group.p), *special.u_by_torsion(curve).values()):
        yield _exchange(rng, curve, u=u)


def exchange_edge_results(rng, curve):
    """Divide the wanted result by the scalar, on the curve and on its twist."""
    group = MONTGOMERY[curve]
    for order in (group.order, special.twist_order(curve)):
        for values in special.edge_values(curve):
            result = next(u for u in values if group.ladder(order + 1, u) == u)
            scalar = rng.randbytes(group.size)
            u = group.ladder(pow(group.clamp(scalar), -1, order), result)
            request = _exchange(rng, curve, to_int(scalar), u)
            assert expected(request) == group.to_bytes(result)
            yield request


def mul_scalars(rng, curve):
    point = ED25519.encode(
        ref.ED25519.add(ED25519.multiply(rng.randrange(L), ED25519.base), TORSION[1])
    )
    for scalar in EDGE_SCALARS:
        yield Multiply(to_bytes(scalar), point)


def mul_small_order(rng, curve):
    for point in TORSION:
        yield Multiply(to_bytes(rng.getrandbits(256) | 1), ED25519.encode(point))


def mul_bad_encodings(rng, curve):
    for point in (OFF_CURVE, *NON_CANONICAL):
        yield Multiply(rng.randbytes(32), point)


def mul_edge_results(rng, curve):
    """An edge value of y tries the encoding; one of x tries the parity that is its sign."""

    def with_x(x):
        y = ref.ED25519.square_root((1 + x * x) * pow(1 - ref.ED25519.d * x * x, -1, P))
        return y and ref.Point(x, y)

    for point_with in (with_x, lambda y: ref.ED25519.decode(to_bytes(y))):
        for values in special.edge_values(curve):
            result = next(filter(None, map(point_with, values)))
            scalar = rng.getrandbits(255) | 1
            point = ED25519.multiply(pow(scalar, -1, ref.ED25519.cofactor * L), result)
            yield Multiply(to_bytes(scalar), ED25519.encode(point))


def _crafted(rng, curve, secret, a_torsion, nonce, r_torsion, balanced=True, stray=(0, 0)):
    """Sign with points of small order added to A and R, and `stray` added to their encodings.

    The cofactored equation always holds. The cofactorless one holds if `balanced`.
    """
    ed = EDWARDS[curve]
    public, r = (
        ed.to_bytes(to_int(ed.encode(ed.add(ed.multiply(scalar, ed.base), small))) + extra)
        for scalar, small, extra in zip((secret, nonce), (a_torsion, r_torsion), stray, strict=True)
    )
    while True:
        message = rng.randbytes(8)
        challenge = ed.hash_to_scalar(r + public, message)
        left_over = ed.add(r_torsion, ed.multiply(challenge % ed.cofactor, a_torsion))
        if (left_over == NEUTRAL) == balanced:
            s = (nonce + challenge * secret) % ed.order
            return Verify(public, message, r + ed.to_bytes(s), curve=CURVES[curve])


def verify_small_order(rng, curve):
    """The equation holds, so only the check of the order can refuse these."""
    order, torsion = EDWARDS[curve].order, special.torsion(curve)
    for small in torsion:
        yield _crafted(rng, curve, 0, small, rng.randrange(order), NEUTRAL)
        yield _crafted(rng, curve, rng.randrange(order), torsion[1], 0, small)


def verify_mixed_order(rng, curve):
    order, torsion = EDWARDS[curve].order, special.torsion(curve)
    half = len(torsion) // 2
    for a, r, balanced in (
        (1, 0, True),
        (1, 0, False),
        (1, 3, True),
        (half, half, True),
        (half, 0, False),
        (0, 1, False),
        (0, half, False),
    ):
        secret, nonce = rng.randrange(order), rng.randrange(order)
        yield _crafted(rng, curve, secret, torsion[a], nonce, torsion[r], balanced)


def verify_stray_bits(rng, curve):
    """Ed448 has spare bits below the sign. These are valid if y is masked, or reduced."""
    ed = EDWARDS[curve]
    for extra in (ed.p, 1 << ed.bits, 1 << ed.sign_bit - 1):
        for stray in ((extra, 0), (0, extra)):
            secret, nonce = rng.randrange(ed.order), rng.randrange(ed.order)
            yield _crafted(rng, curve, secret, NEUTRAL, nonce, NEUTRAL, stray=stray)


def verify_altered(rng, curve):
    ed = EDWARDS[curve]
    order, sign, unreduced = ed.order, 1 << ed.sign_bit, special.non_canonical(curve)
    signing = Sign(rng.randbytes(ed.size), rng.randbytes(20), curve=CURVES[curve])
    good = verification_of(signing, expected(signing))
    r, s = good.signature[: ed.size], to_int(good.signature[ed.size :])
    yield good
    for excess in sorted({order, ed.cofactor * order, 2**ed.bits, sign}):
        yield replace(good, signature=r + ed.to_bytes(s + excess))
    for other_s in (order - s, 0, order):
        yield replace(good, signature=r + ed.to_bytes(other_s))
    for bad in (special.off_curve(curve), unreduced[2], unreduced[-3]):
        yield replace(good, public=bad)
        yield replace(good, signature=bad + ed.to_bytes(s))
    yield replace(good, public=ed.to_bytes(to_int(good.public) ^ sign))
    yield replace(good, signature=ed.to_bytes(to_int(r) ^ sign) + ed.to_bytes(s))
    yield replace(good, message=good.message + b"\0")
    yield replace(good, context=b"\0")
    yield replace(good, prehash=True)


_EXCHANGE = [
    exchange_scalars,
    exchange_unreduced_u,
    exchange_small_order,
    exchange_mixed_order,
    exchange_edge_results,
]
_MUL = [mul_scalars, mul_small_order, mul_bad_encodings, mul_edge_results]
_VERIFY = [verify_small_order, verify_mixed_order, verify_altered]

BOUNDARIES = [*_EXCHANGE, *_MUL, *_VERIFY]
FAMILIES = dict.fromkeys(MONTGOMERY, _EXCHANGE) | {
    "25519": BOUNDARIES,
    "448": [*_EXCHANGE, *_VERIFY, verify_stray_bits],
}


def requests_of(family, curve="25519"):
    return list(family(random.Random(family.__name__), curve))


def random_requests(seed, curve="25519"):
    """Return one request of each kind that the curve has."""
    rng = random.Random(seed)
    if curve not in EDWARDS:
        return [_exchange(rng, curve)]
    context = rng.randbytes(rng.choice((0, 1, 255)))
    message = rng.randbytes(rng.randrange(300))
    secret = rng.randbytes(EDWARDS[curve].size)
    signing = Sign(secret, message, context, prehash=rng.random() < 0.5, curve=CURVES[curve])
    signatures = [
        Public(secret, curve=CURVES[curve]),
        signing,
        verification_of(signing, expected(signing)),
    ]
    if curve != "25519":
        return [_exchange(rng, curve), *signatures]
    point = ref.ED25519.add(ED25519.multiply(rng.randrange(L), ED25519.base), rng.choice(TORSION))
    return [_exchange(rng, curve), Multiply(rng.randbytes(32), ED25519.encode(point)), *signatures]
