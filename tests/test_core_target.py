"""The generated Verilog, through its Wishbone port, against the reference."""

import random
from contextlib import closing

import curve_cases as cases
import pytest

from octacurve.rtl.profiles import PROFILES
from octacurve.rtl.regmap import POINT, SCALAR, SIGNATURE_R, SIGNATURE_S, Command, Outcome
from octacurve.sim import reference as ref
from octacurve.sim.core import CoreTarget
from octacurve.sim.core_model import CoreModel
from octacurve.sim.reference import BASE, L, P, encode, multiply, to_bytes
from octacurve.sim.target import X25519, Ed25519Mul, Ed25519Public, Ed25519Sign, Ed25519Verify

# The most that each may take, in cycles.
BARS = {
    "fast": {X25519: 64_000, Ed25519Public: 24_000, Ed25519Sign: 24_000, Ed25519Verify: 80_000},
    "compact": {
        X25519: 250_000,
        Ed25519Public: 95_000,
        Ed25519Sign: 95_000,
        Ed25519Verify: 320_000,
    },
}


@pytest.fixture(scope="module", params=PROFILES)
def profile(request):
    return request.param


@pytest.fixture(scope="module")
def core(profile):
    with closing(CoreTarget(PROFILES[profile])) as target:
        yield target


@pytest.fixture(scope="module")
def model(profile):
    with closing(CoreModel(PROFILES[profile])) as model:
        yield model


def test_known_answers_within_the_cycle_bars(core, profile):
    for request, result in cases.KNOWN_ANSWERS.items():
        answer = core.run(request)
        assert answer.result == result
        assert answer.cycles <= BARS[profile][type(request)]


@pytest.mark.parametrize("family", cases.BOUNDARIES)
def test_boundaries(core, family):
    for request in cases.requests_of(family):
        assert cases.result_on(core, request) == cases.expected(request), vars(request)


@pytest.mark.parametrize(
    "seeds", [range(4), pytest.param(range(4, 200), marks=pytest.mark.full)], ids=["few", "many"]
)
def test_random_requests(core, seeds):
    for seed in seeds:
        for request in cases.random_requests(seed):
            assert core.run(request).result == cases.expected(request), vars(request)


@pytest.mark.full
def test_x25519_iterated(core):
    result = cases.iterate_x25519(lambda scalar, u: core.run(X25519(scalar, u)).result, 1000)
    assert result == cases.AFTER_1000_ITERATIONS


@pytest.mark.parametrize(
    "command", [Command.EXCHANGE, Command.BASE_MULTIPLY, Command.POINT_MULTIPLY]
)
def test_time_does_not_depend_on_secrets(model, command):
    """A zero result and the neutral point are among these, and must take no less."""
    rng = random.Random(command.name)
    scalars = [0, 1, 2**256 - 1, 2**256 // 3, rng.getrandbits(256), rng.getrandbits(256)]
    points = [multiply(rng.randrange(L), BASE) for _ in range(4)] + cases.TORSION[:2]
    cycles = {
        model.execute(command, {SCALAR: to_bytes(scalar), POINT: encode(point)}).cycles
        for scalar, point in zip(scalars, points, strict=True)
    }
    assert len(cycles) == 1


# A hash picks these operands in a signature, so only the registers can reach their edges.


def test_base_multiplication_by_edge_scalars(model):
    for scalar in map(to_bytes, cases.EDGE_SCALARS):
        result = model.execute(Command.BASE_MULTIPLY, {SCALAR: scalar}).result
        assert result == cases.expected(Ed25519Mul(scalar, encode(BASE)))


def accepts(model, challenge, public, r, s):
    operands = {
        SCALAR: to_bytes(challenge),
        POINT: public,
        SIGNATURE_R: r,
        SIGNATURE_S: to_bytes(s),
    }
    return model.execute(Command.VERIFY, operands).outcome == Outcome.OK


def test_verification_with_edge_scalars(model):
    a = multiply(random.Random(0).randrange(L), BASE)
    edges = [0, 1, L - 1, 2**252, 2**252 - 1, 2**252 // 3, 2**252 // 31 * 15]
    for challenge, s in zip(edges, edges[1:] + edges[:1], strict=True):
        r = ref.add(multiply(s, BASE), multiply(-challenge, a))
        assert accepts(model, challenge, encode(a), encode(r), s)


def test_verification_refuses_what_is_right_only_once_reduced(model):
    points = filter(None, (ref.decode(to_bytes(y)) for y in range(2, 19)))
    low = next(point for point in points if not ref.has_small_order(point))
    canonical, unreduced = encode(low), to_bytes(low.y + P)
    other = encode(ref.add(BASE, ref.negate(low)))  # B = low + other

    assert accepts(model, 1, canonical, other, 1)
    assert not accepts(model, 1, unreduced, other, 1)
    assert accepts(model, 1, other, canonical, 1)
    assert not accepts(model, 1, other, unreduced, 1)
    assert accepts(model, 1, canonical, encode(ref.negate(low)), 0)
    assert not accepts(model, 1, canonical, encode(ref.negate(low)), L)


def test_verification_compares_both_coordinates(model):
    a = multiply(2, BASE)
    x, y = multiply(3, BASE)
    assert accepts(model, 1, encode(a), encode(ref.Point(x, y)), 5)
    for mirrored in (ref.Point(P - x, y), ref.Point(x, P - y), ref.Point(P - x, P - y)):
        assert not accepts(model, 1, encode(a), encode(mirrored), 5)
