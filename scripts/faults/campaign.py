"""The fault campaign: which bits are flipped, in which calls, and the count of what came of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from enum import Enum
from random import Random
from typing import Any, NamedTuple

from octacurve.sim.reference import EDWARDS, MONTGOMERY
from octacurve.spec.build import Build
from octacurve.spec.curves import CURVE25519
from octacurve.tools.cache import progress

from ..probe.model import build_model
from ..probe.netlist import Kind, Signal
from .calls import Call, EdwardsCalls, ExchangeCalls
from .injector import Aftermath, Flip, inject
from .outcomes import NEXT_CALL_FAILED, OUTPUT_LEFT, Effect

CONTROL, DATA, RAM = "Control flip-flops", "Data flip-flops", "RAM bits"
_TURNS = (CONTROL, DATA, CONTROL, RAM)
_WIDEST_CONTROL = 8
_STEERING = (".sequencer.", ".conductor.", ".slots")
_FLIPS_PER_INPUT = 100
# What the nonce, its digits, R and the challenge pass through, outside the arithmetic units
_ON_THE_WAY = (
    r"mailbox_ram|result_ram|incoming|engine\.(selector|test|position|[ab]_element)"
    r"|sequencer\.counte|signer\.(mover|store\S*\.(late_)?data|hasher\.(chain|block|due|absorber))"
)


class Aim(Enum):
    EVERY_CALL = "every call"
    SIGNING = "signing"
    NONCE = "signing, aimed at the nonce and the challenge"
    ROMS = "every call, aimed at the ROMs"
    SIGNING_ROMS = "signing, aimed at the ROMs"

    @property
    def only_signs(self) -> bool:
        return self in (Aim.SIGNING, Aim.NONCE, Aim.SIGNING_ROMS)


class Campaign(NamedTuple):
    build: Build
    protect: bool
    flips: int
    aim: Aim = Aim.EVERY_CALL


def mix(build: Build, aim: Aim, rng: Random) -> dict[str, tuple[Callable[[], Call], int]]:
    """Each call that the library has for the curve, or for a slot, with its share of the flips."""
    curve = build.curve
    exchange = ExchangeCalls(MONTGOMERY[curve.name], rng)
    exchanges = {
        curve.schemes[0]: (exchange.exchange, 2),
        f"{curve.schemes[0]} public key": (exchange.public_key, 1),
    }
    if curve.name not in EDWARDS:
        return dict(exchanges)
    edwards = EdwardsCalls(EDWARDS[curve.name], rng)
    signing = {"Sign": (edwards.sign, 6)}
    if build.with_hash:
        signing["Sign with the CPU's key"] = edwards.sign_held, 3
        signing |= {"Store": (edwards.store_key, 2), "Open": (edwards.open_key, 1)}
    if aim.only_signs:
        return dict(signing)
    if build.with_hash:
        return {
            **signing,
            "Verify: wrong message": (edwards.wrong_message, 1),
            "Verify: S one bit off": (edwards.s_one_bit_off, 1),
            curve.schemes[0]: (exchange.exchange, 1),
        }
    return {
        **signing,
        "Verify: wrong message": (edwards.wrong_message, 1),
        "Verify: S one bit off": (edwards.s_one_bit_off, 2),
        "Verify: S + L": (edwards.s_plus_l, 2),
        "Verify: key of small order": (edwards.small_order_key, 2),
        "Verify: good signature": (edwards.good_signature, 1),
        **exchanges,
        f"{curve.schemes[1]} key loading": (edwards.load_key, 2),
        **({"Point multiplication": (edwards.multiply, 1)} if curve == CURVE25519 else {}),
    }


def stratum(signal: Signal) -> str:
    """Outside a few blocks, the words of data are wide and whatever steers them is narrow.

    Each ROM is a stratum of its own.
    """
    if signal.kind is Kind.ROM:
        return signal.name
    if signal.kind is Kind.RAM:
        return RAM
    steers = signal.width <= _WIDEST_CONTROL or any(block in signal.name for block in _STEERING)
    return CONTROL if steers else DATA


def strata(signals: list[Signal], within: str = "") -> dict[str, list[tuple[int, int]]]:
    """Every stored bit whose name has `within`: its signal's index, and its place."""
    bits: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, signal in enumerate(signals):
        if signal.kind is not Kind.WIRE and re.search(within, signal.name):
            bits[stratum(signal)] += ((index, bit) for bit in range(signal.bits))
    return bits


def draw_flips(signals: list[Signal], rng: Random, aim: Aim = Aim.EVERY_CALL) -> Iterator[Flip]:
    """The strata take turns. No bit of one comes up again until all the others have.

    Half of those at the nonce crowd at the ends of the call, where the operands and results move.
    """
    is_aimed = aim is Aim.NONCE
    roms = [each.name for each in signals if each.kind is Kind.ROM]

    def moment() -> float:
        if not is_aimed or rng.getrandbits(1):
            return rng.random()
        from_an_end = 2 ** rng.uniform(-9, -2)
        return rng.choice((from_an_end, 1 - from_an_end))

    def deal(bits: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        while True:
            yield from rng.sample(bits, len(bits))

    within = _ON_THE_WAY if is_aimed else ""
    decks = {name: deal(bits) for name, bits in strata(signals, within).items()}
    at_roms = aim in (Aim.ROMS, Aim.SIGNING_ROMS)
    turns = roms if at_roms else [name for name in _TURNS if name in decks]
    while True:
        for name in turns:
            yield Flip(moment(), *next(decks[name]))


def conduct(campaign: Campaign) -> dict[str, Any]:
    """The cache keeps each piece, so a campaign that is stopped goes on from there."""
    build, protect, total, aim = campaign
    signals, must_hold = build_model(build).signals, protect or aim.only_signs
    by_call: dict[str, Counter[str]] = defaultdict(Counter)
    by_stratum: dict[str, Counter[str]] = defaultdict(Counter)
    rng = Random()
    calls = mix(build, aim, rng)
    for name, (make_call, share) in calls.items():
        count = total * share // sum(share for _, share in calls.values())
        rng.seed(f"{build.label} {protect} {aim.name} {name}")  # so more flips only add pieces
        source = draw_flips(signals, rng, aim)
        for made in range(0, count, _FLIPS_PER_INPUT):
            flips = sorted(next(source) for _ in range(min(_FLIPS_PER_INPUT, count - made)))
            aftermaths = inject(build, make_call(), flips, protect=protect, keeps=True)
            for flip, aftermath in zip(flips, aftermaths, strict=True):
                signal = signals[flip.signal]
                for tally in (by_call[name], by_stratum[stratum(signal)]):
                    tally.update(_counts(aftermath))
                if must_hold and _is_alarming(aftermath):
                    progress(f"  {signal.name}[{flip.bit}] at {flip.fraction:.5f}: {aftermath}")
    return {
        "must_hold": must_hold,
        "bits": {name: len(bits) for name, bits in strata(signals).items()},
        "calls": by_call,
        "strata": by_stratum,
    }


def _counts(aftermath: Aftermath) -> dict[str, int]:
    return {effect.value: int(effect is aftermath.effect) for effect in Effect} | {
        OUTPUT_LEFT: int(aftermath.output_left),
        NEXT_CALL_FAILED: int(aftermath.next_call_failed),
    }


def _is_alarming(aftermath: Aftermath) -> bool:
    return aftermath not in map(Aftermath, (Effect.NONE, Effect.DETECTED, Effect.TIME_OUT))
