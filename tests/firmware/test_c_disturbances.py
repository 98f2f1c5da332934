"""Every call, on the Verilog, with a reset or an abort before each of its bus accesses in turn.

A call gives the right answer or an error, and no slot changes that it did not name.
"""

import hashlib
from contextlib import closing

import pytest
from c_library import NULL, Device, Status, Variant
from hash_core import PROFILE, HashCore

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.build import Build

SEED, FUSED, PEER = bytes(range(32)), bytes(range(50, 82)), bytes(range(9, 41))
PUBLIC, LONG = ref.ed25519_public(SEED), bytes(range(150))
WIDE_SEED, WIDE_PEER = bytes(range(57)), bytes(range(9, 65))
SLOT = 2
ERRORS = {Status.FAULT, Status.BUSY, Status.BAD_SLOT, Status.MESSAGE_CHANGED, Status.BAD_ARGUMENT}
QUICK_STRIDE = 11


class Bench:
    """A device whose core, after each reset, takes a locked key into slot 0 from its side port."""

    def __init__(self, library, core, build, protected):
        self.library, self.core, self.model = library, core, core.model
        self._has_slots, self._protected = build.with_hash, protected
        self._config = library.config(hooks=("read", "write"))
        self.device = Device(library, core, hooks=("read", "write"))

    def restart(self):
        self.core.enabled = False
        self.reset()
        self.model.wait_while_busy()
        assert self.device.call("init_accelerator", self._config) == Status.OK
        if self._protected:
            self.device.protect()

    def reset(self):
        self.model.reset()
        if self._has_slots:
            self.model.offer(0, FUSED, signs=True)

    def disturb(self, how):
        """Most let the wipe end, so that the status shows nothing."""
        if how.startswith("reset"):
            self.reset()
        elif how.startswith("abort"):
            self.model.write_word(regmap.ABORT.offset, 1)
        else:
            device = self.device.handle if how == "same device" else self.library.new("device")
            assert self.library.call("init_accelerator", device, self._config) == Status.OK
        if not how.endswith("under way"):
            self.model.wait_while_busy()

    def slots(self):
        self.model.wait_while_busy()
        return self.model.read_word(regmap.KEY_STATUS.offset)

    def key(self, scheme, in_slot=False):
        key = self.library.new(f"{scheme}_key")
        seed = WIDE_SEED[: 56 if scheme == "x448" else 57] if "448" in scheme else SEED
        call, *slot = ("store", SLOT) if in_slot else ("load",)
        assert self.device.call(f"{scheme}_{call}_key", key, *slot, seed) == Status.OK
        return key

    def making_key(self, scheme, call, *arguments):
        """The answer is the public key, which is read in peace."""

        def make():
            status = self.device.call(f"{scheme}_{call}_key", key, *arguments)
            return key.read()[at : at + 32] if status == Status.OK else status

        key, at = self.library.new(f"{scheme}_key"), 4 if scheme == "x25519" else 68
        return make

    def output(self, *arguments):
        return lambda: self.device.output(*arguments)

    def status(self, *arguments):
        return lambda: self.device.call(*arguments)

    def signing(self, message, context=b"", variant=Variant.CONTEXT, *, in_slot=False):
        options = self.library.options(variant, context) if context else NULL
        key = self.key("ed25519", in_slot)
        answer = ref.ED25519.sign(SEED, message, context, variant == Variant.PREHASH)
        return self.output("ed25519_sign", 64, key, message, len(message), options), answer

    def opening(self, scheme):
        self.key(scheme, in_slot=True)
        return self.making_key(scheme, "open", SLOT)

    def erasing(self):
        self.key("x25519", in_slot=True)
        return self.status("erase_slot", SLOT)

    def hashing_in_pieces(self):
        def digest():
            self.device.call("sha512_init", state)
            self.device.call("sha512_update", state, LONG, len(LONG))
            return self.device.output("sha512_final", 64, state)

        state = self.library.new("sha512_state")
        return digest


X_PUBLIC, SHARED = ref.x25519(SEED, ref.to_bytes(9)), ref.x25519(SEED, PEER)
SIGNATURE, DIGEST = ref.ed25519_sign(SEED, b"m"), hashlib.sha512(LONG).digest()
ON_ANY_CORE = {
    "x25519": lambda b: (b.output("x25519", 32, b.key("x25519"), PEER), SHARED),
    "load": lambda b: (b.making_key("ed25519", "load", SEED), PUBLIC),
    "sign": lambda b: b.signing(b"m"),
    "multiply": lambda b: (
        b.output("ed25519_multiply", 32, SEED, PUBLIC),
        ref.ed25519_mul(SEED, PUBLIC),
    ),
    "verify": lambda b: (b.status("ed25519_verify", SIGNATURE, PUBLIC, b"m", 1, NULL), Status.OK),
    "verify with no challenge": lambda b: (
        b.status(
            "ed25519_verify",
            ref.ED25519.encode(ref.ED25519.base) + ref.to_bytes(1),
            PUBLIC,
            b"",
            0,
            NULL,
        ),
        Status.BAD_SIGNATURE,
    ),
}
WITH_HASH = {
    "sign long": lambda b: b.signing(LONG, LONG[:100]),
    "sha512": lambda b: (b.output("sha512", 64, LONG, len(LONG)), DIGEST),
    "sha512 in pieces": lambda b: (b.hashing_in_pieces(), DIGEST),
    "store x25519": lambda b: (b.making_key("x25519", "store", SLOT, SEED), X_PUBLIC),
    "store ed25519": lambda b: (b.making_key("ed25519", "store", SLOT, SEED), PUBLIC),
    "open x25519": lambda b: (b.opening("x25519"), X_PUBLIC),
    "open ed25519": lambda b: (b.opening("ed25519"), PUBLIC),
    "erase": lambda b: (b.erasing(), Status.OK),
    "seal": lambda b: (b.status("seal_slot", SLOT), Status.OK),
    "slot x25519": lambda b: (b.output("x25519", 32, b.key("x25519", True), PEER), SHARED),
    "slot sign": lambda b: b.signing(b"m", in_slot=True),
    "slot sign as a job": lambda b: b.signing(b"m", b"c", Variant.PREHASH, in_slot=True),
}
FOR_448 = {
    "x448": lambda b: (
        b.output("x448", 56, b.key("x448"), WIDE_PEER),
        ref.MONTGOMERY["448"].exchange(WIDE_SEED[:56], WIDE_PEER),
    ),
    "ed448": lambda b: (
        b.output("ed448_sign", 114, b.key("ed448"), b"m", 1, NULL),
        ref.ed448_sign(WIDE_SEED, b"m"),
    ),
}
CALLS = ON_ANY_CORE | WITH_HASH | FOR_448
KEEPING_KEYS = ["abort", "abort under way", "other device", "same device"]


def slot_bits(word, slot):
    return [field.extract(word) >> slot & 1 for field in regmap.KEY_STATUS.fields]


def sweep(library, build, name, how, *, protected=False, stride=1):
    def intercept(offset, value):
        nonlocal accesses
        accesses += 1
        if accesses == moment:
            core.intercept = lambda offset, value: None
            bench.disturb(how)

    with closing(HashCore(build)) as core:
        bench, errors, call = Bench(library, core, build, protected), set(), None
        for moment in range(1, 10_000, stride):
            if call is None:
                bench.restart()
                call, answer = CALLS[name](bench)
            if how == "reset" and not name.startswith(("open", "slot", "erase")):
                bench.disturb(how)  # so that the next one leaves the same status
            before, accesses, core.intercept = bench.slots(), 0, intercept
            found = call()
            core.intercept, after = lambda offset, value: None, bench.slots()
            assert found == answer or found in ERRORS, moment
            assert all(slot_bits(after, n) == slot_bits(before, n) for n in (0, 1, 3)), moment
            if name.startswith("store"):
                is_full = any(slot_bits(after, SLOT)[:2])
                assert is_full == (found == answer) or (how.startswith("reset") and not is_full)
            if accesses < moment:
                assert found == answer
                break
            errors |= {found} - {answer}
            if after != before or how == "same device":
                call = None
        assert errors or name == "seal"  # which is one write, and outlasts an abort


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("x25519", "other device"),
        ("sign", "reset"),
        ("sha512 in pieces", "abort"),
        ("store ed25519", "reset"),
        ("slot sign", "same device"),
    ],
)
def test_a_sample(library, name, how):
    sweep(library, PROFILE, name, how, stride=QUICK_STRIDE)


@pytest.mark.full
@pytest.mark.parametrize("how", ["reset", "reset under way", *KEEPING_KEYS])
@pytest.mark.parametrize(
    ("build", "name"),
    [
        *((Build.named("fast"), name) for name in ON_ANY_CORE),
        *((PROFILE, name) for name in ["load", "sign", "verify", *WITH_HASH]),
    ],
    ids=lambda value: getattr(value, "label", value),
)
def test_every_access(library, build, name, how):
    sweep(library, build, name, how)


@pytest.mark.full
@pytest.mark.parametrize("how", ["reset", "abort"])
@pytest.mark.parametrize("name", FOR_448)
def test_every_access_on_curve448(library, name, how):
    sweep(library, Build.named("fast", "448"), name, how)


@pytest.mark.full
@pytest.mark.parametrize("how", ["reset", "same device"])
@pytest.mark.parametrize("name", ["x25519", "sign", "slot sign", "open ed25519"])
def test_every_access_with_protection(library, name, how):
    sweep(library, PROFILE, name, how, protected=True)
