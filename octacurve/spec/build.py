"""One build of the core: all that its user may choose, and what follows from that."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from octacurve.errors import UserError

from . import regmap
from .commands import SUBSET_COMMANDS, TWINS, Command
from .curves import CURVE25519, CURVES, Curve, EdwardsCurve
from .field import ElementFormat
from .multiplier_plan import Plan
from .narrow_plan import NarrowPlan
from .packets import Job
from .regmap import MAILBOX_OPERANDS, OPERANDS, WORD_BITS, Code, Feature, Outcome, Register, Subset
from .wide_plan import WidePlan

BUSES = ("wishbone", "axi4-lite", "apb", "ahb-lite", "avalon")
STREAM_BUS = "axi4-stream"  # packets, and no registers
LITEX_BUS = "native"  # the register port itself
FAMILIES = ("generic", "ecp5", "ice40", "gowin", "asic")
SUBSETS = {subset.name.lower(): subset for subset in Subset}
ENGINES = range(1, 65)
DIGITS = range(1, 8)  # with more, a product would end before the fold has come round


class BuildError(UserError, ValueError):
    """There is no such build."""


@dataclass(frozen=True)
class Profile:
    """One point of the trade between area and time.

    `digits` radix-8 digits enter the multiplier each clock, elements move `word_bits` (32 or 64)
    at a time or else whole, and the fixed-base table holds `combs` combs of 16 points. With no
    `digits`, each takes several clocks.
    """

    name: str
    digits: int
    word_bits: int | None
    combs: int

    @property
    def is_wide(self) -> bool:
        return self.word_bits is None

    @property
    def is_narrow(self) -> bool:
        return self.digits == 0


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("fast", digits=5, word_bits=64, combs=3),
        Profile("compact", digits=1, word_bits=32, combs=1),
        Profile("tiny", digits=0, word_bits=32, combs=1),
        Profile("turbo", digits=17, word_bits=None, combs=3),
    )
}


def profile_for_digits(digits: int) -> Profile:
    """From three digits up, 32-bit words could not keep the multiplier fed."""
    if digits not in DIGITS:
        raise BuildError(f"a core takes {DIGITS[0]} to {DIGITS[-1]} digits a clock, not {digits}")
    like = PROFILES["compact" if digits < 3 else "fast"]
    return like if digits == like.digits else replace(like, name=f"digits{digits}", digits=digits)


@dataclass(frozen=True)
class Build:
    """It exists only if it can be built.

    `with_hash` adds SHA-512, arithmetic mod L and key slots. If those are `masked`, their keys are
    stored, moved and hashed as shares. `family` maps the memories.
    `core_clock` gives the arithmetic a clock of its own. `subset` leaves commands out.
    On the stream bus there may be several `engines`, and the hash option has no slots.
    """

    profile: Profile = PROFILES["fast"]
    curve: Curve = CURVE25519
    with_hash: bool = False
    bus: str = BUSES[0]
    family: str = FAMILIES[0]
    core_clock: bool = False
    subset: Subset = Subset.ALL
    engines: int = 1
    masked: bool = False

    def __post_init__(self) -> None:
        if self.bus != LITEX_BUS:
            _choose("bus", self.bus, (*BUSES, STREAM_BUS))
        self._check_stream()
        _choose("family", self.family, FAMILIES)
        if self.with_hash and self.curve != CURVE25519:
            raise BuildError(f"the hash option is for the 25519 core, not for {self.curve.name}")
        if self.masked and not any(
            command.uses_slot for command in self.commands if self.has_signer
        ):
            raise BuildError(
                "masking is for the keys in slots, so it needs the hash option, a bus with"
                " registers, and more commands than verification"
            )
        if self.profile.is_wide and not self.has(Feature.EDWARDS):
            raise BuildError(
                f"the curve {self.curve.name} has no {self.profile.name} core: it is meant for"
                " small chips, and a 25519 core of that size is as quick"
            )
        if self.profile.is_narrow and not self.has(Feature.EDWARDS):
            raise BuildError(
                f"the curve {self.curve.name} has no {self.profile.name} core: take compact, or"
                " the 25519 curve, whose tiny core is smaller than that"
            )
        if self.subset is Subset.VERIFY and not self.has(Feature.EDWARDS):
            raise BuildError(f"the curve {self.curve.name} has no signatures to verify")
        if not _suits(self.curve, self.profile):
            most = max(n for n in DIGITS if _suits(self.curve, profile_for_digits(n)))
            raise BuildError(f"the curve {self.curve.name} takes {DIGITS[0]} to {most} digits")

    def _check_stream(self) -> None:
        if self.engines not in ENGINES:
            raise BuildError(
                f"a core has {ENGINES[0]} to {ENGINES[-1]} engines, not {self.engines}"
            )
        if self.engines > 1 and not self.is_stream:
            raise BuildError(
                f"registers serve one job at a time: engines need the bus {STREAM_BUS}"
            )
        if self.is_stream and self.core_clock:
            raise BuildError(
                "the stream port has one clock: run it all on the quick one, and let your streams"
                " cross to it"
            )
        if self.is_stream and self.with_hash and self.subset is Subset.EXCHANGE:
            raise BuildError("the stream port has no key slots, and an exchange hashes nothing")

    @classmethod
    def named(
        cls,
        profile: str = "fast",
        curve: str = "25519",
        *,
        digits: int | None = None,
        commands: str = "all",
        **options: Any,
    ) -> "Build":
        """`digits` overrides the profile."""
        _choose("profile", profile, PROFILES)
        _choose("curve", curve, CURVES)
        _choose("set of commands", commands, SUBSETS)
        chosen = PROFILES[profile] if digits is None else profile_for_digits(digits)
        return cls(chosen, CURVES[curve], subset=SUBSETS[commands], **options)

    def but(self, **changes: Any) -> "Build":
        return replace(self, **changes)

    @property
    def label(self) -> str:
        """Tells engines apart, in file names and messages."""
        options = {
            self.curve.name: self.curve != CURVE25519,
            "hash": self.with_hash,
            "masked": self.masked,
            self.subset.name.lower(): self.subset is not Subset.ALL,
            f"x{self.engines}": self.is_stream,
        }
        return "-".join([self.profile.name, *filter(options.get, options)])

    @cached_property
    def plan(self) -> NarrowPlan | Plan | WidePlan:
        return _plan(self.curve, self.profile)

    @property
    def is_stream(self) -> bool:
        return self.bus == STREAM_BUS

    @property
    def has_signer(self) -> bool:
        return self.with_hash and not self.is_stream

    @property
    def has_shortcuts(self) -> bool:
        """Forwarding and a divstep unit. In a smaller core they cost more area than they save."""
        return self.profile.word_bits != WORD_BITS and self.has(Feature.EDWARDS)

    @property
    def has_only_ladder(self) -> bool:
        """Public keys then come from it too, which saves the comb and half the registers."""
        return self.subset is Subset.EXCHANGE and not self.with_hash

    @property
    def has_late_result(self) -> bool:
        """Its result is then in block RAM. In flip-flops it would take 400 of an iCE40's cells."""
        return self.family == "ice40" and not self.has_signer  # the signer reads it too

    def has(self, feature: Feature) -> bool:
        return {
            Feature.EXCHANGE: True,
            Feature.EDWARDS: isinstance(self.curve, EdwardsCurve),
            Feature.HASH: self.with_hash,
        }[feature]

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(each for each in SUBSET_COMMANDS[self.subset] if self.has(each.feature))

    @property
    def jobs(self) -> tuple[Job, ...]:
        """The commands that it has on the stream bus."""
        return tuple(
            job for job in Job if self.has(job.feature) and self.subset in (Subset.ALL, job.subset)
        )

    @property
    def entries(self) -> tuple[Command | Job, ...]:
        """What its engines can run."""
        return (*self.jobs, Command.WIPE) if self.is_stream else self.commands

    @property
    def twins(self) -> dict[Command, Command]:
        """The protected twin of each of its commands that has one."""
        return {plain: twin for plain, twin in TWINS.items() if plain in self.commands}

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in Outcome if self.has(outcome.feature))

    @property
    def registers(self) -> tuple[Register, ...]:
        """Their offsets are the same in every build."""
        return tuple(self.sized(each) for each in regmap.REGISTERS if self.has(each.feature))

    def sized(self, register: Register) -> Register:
        """Return `register` with the length, the fields and the codes that it has here."""
        if register in (regmap.RESULT, *OPERANDS):
            return replace(register, words=self.operand_words)
        codes: dict[str, tuple[Code, ...]] = {"code": self.commands, "outcome": self.outcomes}
        fields = (field for field in register.fields if self.has(field.feature))
        return replace(
            register, fields=tuple(replace(f, codes=codes.get(f.name, f.codes)) for f in fields)
        )

    @property
    def operand_words(self) -> int:
        return regmap.operand_bits(self.curve.field) // WORD_BITS

    @property
    def needed_words(self) -> int:
        """Those of an operand that hold the bits of p. A last word beyond them may be left out."""
        return -(-self.curve.field.bits // WORD_BITS)

    @property
    def operand_stride(self) -> int:
        """The room that an operand has in the mailbox, a power of two."""
        return 1 << (self.operand_words - 1).bit_length()

    @property
    def shares(self) -> int:
        """Of each word in the signer."""
        return 2 if self.masked else 1

    @property
    def mailbox_operands(self) -> int:
        return MAILBOX_OPERANDS * self.shares

    @property
    def mailbox_words(self) -> int:
        return self.mailbox_operands * self.operand_stride


def _choose(kind: str, choice: str, choices: Collection[str]) -> None:
    if choice not in choices:
        raise BuildError(f"there is no {kind} {choice!r}: choose from {', '.join(choices)}")


def _plan(curve: Curve, profile: Profile) -> NarrowPlan | Plan | WidePlan:
    if profile.word_bits is None:
        whole = ElementFormat(curve.field, word_bits=1 << curve.field.bits.bit_length())
        return WidePlan(whole, profile.digits)
    element = ElementFormat(curve.field, profile.word_bits)
    return NarrowPlan(element) if profile.is_narrow else Plan(element, profile.digits)


def _suits(curve: Curve, profile: Profile) -> bool:
    """Some fields fold too slowly for the last of `DIGITS`."""
    try:
        _plan(curve, profile)
    except ValueError:
        return False
    return True


PLAIN_BUILDS = {name: Build(profile) for name, profile in PROFILES.items()}


def every_curve_and_profile() -> Iterator[Build]:
    """Those that go together."""
    for curve, profile in product(CURVES.values(), PROFILES.values()):
        with suppress(BuildError):
            yield Build(profile, curve)
