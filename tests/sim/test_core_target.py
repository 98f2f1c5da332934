"""The generated Verilog, through its Wishbone port, against the reference."""

import random
from contextlib import closing

import curve_cases as cases
import pytest
import special_points as special
from builds import EVERY_BUILD

from octacurve.protocol.requests import Exchange, Public, Sign, Verify
from octacurve.sim.core.model import CoreModel
from octacurve.sim.core.target import CoreTarget
from octacurve.sim.reference import EDWARDS, Point, to_int
from octacurve.spec.build import PLAIN_BUILDS, PROFILES, Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import POINT, SCALAR, SIGNATURE_R, SIGNATURE_S, Outcome

# The most that each may take, in cycles.
BARS = {
    "tiny": {Exchange: 1_100_000, Public: 400_000, Sign: 400_000, Verify: 1_250_000},
    "fast": {Exchange: 48_000, Public: 16_000, Sign: 16_000, Verify: 62_000},
    "turbo": {Exchange: 18_000, Public: 8_000, Sign: 8_000, Verify: 28_000},
    "compact": {
        Exchange: 250_000,
        Public: 95_000,
        Sign: 95_000,
        Verify: 320_000,
    },
}
X448_BARS = {"turbo": 180_000, "fast": 180_000, "compact": 780_000, "tiny": 5_600_000}


def case(*values, quick):
    return pytest.param(*values, marks=[pytest.mark.full] * (not quick))


def curves_of(profile):
    return [each.curve.name for each in EVERY_BUILD.values() if each.profile.name == profile]


def target(build, protect=False):
    return closing(CoreTarget(PLAIN_BUILDS[build], protect=protect))


@pytest.mark.parametrize("build", PROFILES)
def test_known_answers_within_the_cycle_bars(build):
    with target(build) as core:
        for request, result in cases.KNOWN_ANSWERS.items():
            answer = core.run(request)
            assert answer.result == result
            assert answer.cycles <= BARS[build][type(request)]


@pytest.mark.parametrize("build", [case(each, quick=each == "fast") for each in PROFILES])
def test_known_448_answers_and_the_cycle_bar(build):
    with target(build) as core:
        answers = {request: core.run(request) for request in cases.KNOWN_ANSWERS_448}
    assert {request: each.result for request, each in answers.items()} == cases.KNOWN_ANSWERS_448
    (exchange,) = (each for request, each in answers.items() if isinstance(request, Exchange))
    assert exchange.cycles <= X448_BARS[build]


QUICK_ON_448 = [cases.exchange_unreduced_u, cases.verify_stray_bits]


@pytest.mark.parametrize(
    ("build", "curve", "family"),
    [
        case(
            p,
            c,
            f,
            quick=(c == "25519" and p != "tiny")
            or ((p, c) == ("fast", "448") and f in QUICK_ON_448),
        )
        for p in PROFILES
        for c, families in cases.FAMILIES.items()
        for f in families
        if c in curves_of(p)
    ],
)
def test_boundaries(build, curve, family):
    with target(build) as core:
        for request in cases.requests_of(family, curve):
            assert cases.result_on(core, request) == cases.expected(request), request.operands


@pytest.mark.parametrize("build", PROFILES)
@pytest.mark.parametrize("seeds", [range(4), case(range(4, 200), quick=False)], ids=["few", "many"])
def test_random_requests(build, seeds):
    with target(build) as core:
        for seed in seeds:
            for request in cases.random_requests(seed):
                assert core.run(request).result == cases.expected(request), request.operands


@pytest.mark.full
@pytest.mark.parametrize("build", PROFILES)
@pytest.mark.parametrize("protect", [False, True], ids=["plain", "protected"])
def test_one_target_serves_every_curve(build, protect):
    with target(build, protect) as core:
        for curve in curves_of(build):
            for request in cases.random_requests(1, curve):
                assert core.run(request).result == cases.expected(request), request.operands


@pytest.mark.full
@pytest.mark.parametrize("build", PROFILES)
def test_x25519_iterated(build):
    with target(build) as core:
        result = cases.iterate_x25519(lambda scalar, u: core.run(Exchange(scalar, u)).result, 1000)
    assert result == cases.AFTER_1000_ITERATIONS


# The rest goes to the registers of the cores that sign.


@pytest.fixture(
    scope="module",
    params=[case((p, c), quick=c == "25519" and p != "tiny") for p in PROFILES for c in EDWARDS],
    ids="-".join,
)
def build(request):
    return Build.named(*request.param)


@pytest.fixture(scope="module")
def ed(build):
    return EDWARDS[build.curve.name]


@pytest.fixture(scope="module")
def model(build):
    with closing(CoreModel(build)) as model:
        yield model


@pytest.mark.parametrize(
    "command", [Command.EXCHANGE, Command.BASE_MULTIPLY, Command.POINT_MULTIPLY]
)
def test_time_does_not_depend_on_secrets(build, model, ed, command):
    """A zero result and the neutral point are among these, and must take no less."""
    rng, full = random.Random(command.name), 256**ed.size
    scalars = [0, 1, full - 1, full // 3, rng.randrange(full), rng.randrange(full)]
    points = [ed.multiply(rng.randrange(ed.order), ed.base) for _ in range(4)]
    points += special.torsion(build.curve.name)[:2]
    cycles = {
        model.execute(command, {SCALAR: ed.to_bytes(scalar), POINT: ed.encode(point)}).cycles
        for scalar, point in zip(scalars, points, strict=True)
    }
    assert len(cycles) == 1


# A hash picks these operands in a signature, so only the registers can reach their edges.


def test_base_multiplication_by_edge_scalars(build, model, ed):
    for scalar in map(ed.to_bytes, special.edge_scalars(build.curve.name)):
        result = model.execute(Command.BASE_MULTIPLY, {SCALAR: scalar}).result
        assert to_int(result) == to_int(ed.mul(scalar, ed.encode(ed.base)))


@pytest.fixture
def accepts(model, ed):
    def verdict(challenge, public, r, s):
        operands = {
            SCALAR: ed.to_bytes(challenge),
            POINT: public,
            SIGNATURE_R: r,
            SIGNATURE_S: ed.to_bytes(s),
        }
        return model.execute(Command.VERIFY, operands).outcome == Outcome.OK

    return verdict


def test_verification_with_edge_scalars(accepts, ed):
    a = ed.multiply(random.Random(0).randrange(ed.order), ed.base)
    top = 1 << ed.order.bit_length() - 1
    edges = [0, 1, ed.order - 1, top, top - 1, top // 3, top // 31 * 15]
    for challenge, s in zip(edges, edges[1:] + edges[:1], strict=True):
        r = ed.add(ed.multiply(s, ed.base), ed.multiply(-challenge, a))
        assert accepts(challenge, ed.encode(a), ed.encode(r), s)


def test_verification_refuses_what_is_right_only_once_reduced(accepts, ed):
    points = filter(None, (ed.decode(ed.to_bytes(y)) for y in range(2, 19)))
    low = next(point for point in points if not ed.has_small_order(point))
    canonical, unreduced = ed.encode(low), ed.to_bytes(low.y + ed.p)
    other = ed.encode(ed.add(ed.base, ed.negate(low)))  # B = low + other

    assert accepts(1, canonical, other, 1)
    assert not accepts(1, unreduced, other, 1)
    assert accepts(1, other, canonical, 1)
    assert not accepts(1, other, unreduced, 1)
    assert accepts(1, canonical, ed.encode(ed.negate(low)), 0)
    assert not accepts(1, canonical, ed.encode(ed.negate(low)), ed.order)


def test_verification_compares_both_coordinates(accepts, ed):
    p, a = ed.p, ed.encode(ed.multiply(2, ed.base))
    x, y = ed.multiply(3, ed.base)
    assert accepts(1, a, ed.encode(Point(x, y)), 5)
    for mirrored in (Point(p - x, y), Point(x, p - y), Point(p - x, p - y)):
        assert not accepts(1, a, ed.encode(mirrored), 5)
