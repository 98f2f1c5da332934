"""Misuse gets an error and a zeroed output, on every curve."""

import re
import struct
from importlib.metadata import version

import pytest
from c_library import HOOKS, NULL, Device, Status, Variant
from schemes import ED448, ED25519, MOTES, SEED, Exchange, device_for, each_kind, each_signing

from octacurve.firmware.generate.library import INCLUDE_DIRS
from octacurve.spec.curves import CURVES

X25519, X448, MOTE = EXCHANGES = [*map(Exchange, ("25519", "448", "mote159"))]
NOT_MOTE = (0, CURVES["25519"].code, CURVES["448"].code, CURVES["mote255"].code + 1, -1)


class Calls:
    """Good arguments for each call. The first is its output, if it has one."""

    def __init__(self, library):
        self.device = Device(library)
        self.keys = {each: each.key(self.device) for each in (*EXCHANGES, ED25519, ED448)}

    def fresh(self):
        new = self.device.library.new
        calls = {
            "ed25519_multiply": (new(32), ED25519.seed, ED25519.public),
            "ed25519_multiply_base": (new(32), ED25519.seed),
            "ed25519_add": (new(32), ED25519.public, ED25519.public),
            "ed25519_reload_key": (new("ed25519_key"), ED25519.seed),
            "ed25519_to_x25519_key": (new("x25519_key"), self.keys[ED25519]),
            "ed25519_to_x25519_public_key": (new(32), ED25519.public),
        }
        digests = {"sha512": (new(64),), "sha384": (new(48),), "shake256": (new(200), 200)}
        for name, digest in digests.items():
            state = self._opened(f"{name}_init", new(f"{name}_state"))
            calls |= {
                name: (*digest, b"m", 1),
                f"{name}_init": (new(f"{name}_state"),),
                f"{name}_update": (state, b"m", 1),
                f"{name}_final": (*digest, state),
            }
        for sample, key in self.keys.items():
            name, size = sample.name, sample.size
            curve = [CURVES["mote159"].code] * (sample is MOTE)
            calls[f"{name}_load_key"] = new(f"{name}_key"), *curve, SEED[:size]
            calls[f"{name}_public_key"] = new(size), key
            if sample in EXCHANGES:
                calls[name] = new(size), key, sample.peer
                continue
            claim = sample.signature, sample.public
            verifier = self._opened(f"{name}_verify_init", new(f"{name}_verifier"), *claim, NULL)
            calls |= {
                f"{name}_sign": (new(2 * size), key, b"m", 1, NULL),
                f"{name}_verify": (*claim, b"m", 1, NULL),
                f"{name}_verify_init": (new(f"{name}_verifier"), *claim, NULL),
                f"{name}_verify_update": (verifier, b"m", 1),
                f"{name}_verify_final": (verifier,),
            }
        return calls

    def _opened(self, init, state, *arguments):
        assert self.device.call(init, state, *arguments) == Status.OK
        return state


def test_each_null_pointer(library):
    calls = Calls(library)
    handle = calls.device.handle
    for name, good in calls.fresh().items():
        for position in (i for i, each in enumerate((handle, *good)) if not isinstance(each, int)):
            arguments = [handle, *calls.fresh()[name]]
            arguments[position] = NULL
            assert library.call(name, *arguments) == Status.BAD_ARGUMENT, (name, position)
            assert position == 1 or name.endswith("verify") or arguments[1].is_zero()


def test_a_device_that_is_not_set_up(library, core):
    core.intercept = lambda register, value: 0
    calls, absent, zeroed = Calls(library), Device(library, core).handle, library.new("device")
    zeroed.write(bytes(zeroed.size))
    for handle, error in ((absent, Status.NO_CORE), (zeroed, Status.BAD_ARGUMENT)):
        for name in calls.fresh():
            arguments = calls.fresh()[name]
            assert library.call(name, handle, *arguments) == error, name
            assert name.endswith("verify") or arguments[0].is_zero()


@pytest.mark.parametrize("name", ["x25519", "x448", "mote", "ed25519_sign", "ed448_sign"])
def test_a_start_needs_a_job(library, name):
    calls = Calls(library)
    output, *others = calls.fresh()[name]
    assert calls.device.call(f"{name}_start", NULL, output, *others) == Status.BAD_ARGUMENT
    assert output.is_zero()


@pytest.mark.parametrize(
    "config",
    [{"hooks": ()}, {"hooks": (), "base": 2}]
    + [{"hooks": set(HOOKS) - {missing}} for missing in HOOKS[:4]],
)
def test_an_incomplete_configuration(library, core, config):
    assert Device(library, core, **config).status == Status.BAD_ARGUMENT
    assert core.accesses == 0


@each_signing
def test_bad_options(library, signing):
    device = Device(library)
    key = signing.key(device)
    for options in (
        library.options(Variant.PURE, b"context"),
        library.options(Variant.CONTEXT, bytes(256)),
        library.options(max(Variant) + 1),
        library.new(struct.pack("iPNP", Variant.CONTEXT, NULL, 1, NULL)),
    ):
        assert signing.sign(device, key, options=options) == Status.BAD_ARGUMENT
        assert signing.verify(device, signing.signature, options=options) == Status.BAD_ARGUMENT


def test_only_a_loaded_key_of_the_call_s_scheme_is_used(library):
    calls = Calls(library)
    device, keys = calls.device, calls.keys
    assert MOTE.run(device, keys[X25519]) == X25519.run(device, keys[MOTE]) == Status.BAD_ARGUMENT
    for sample, key in keys.items():
        library.raw("octa_wipe", key, key.size)
        use = sample.run if sample in EXCHANGES else sample.sign
        assert use(device, key) == Status.BAD_ARGUMENT

    # Other libraries take a seed and a public key side by side, and trust that they match.
    pair = keys[ED25519].write(bytes(32) + ED25519.public)
    assert ED25519.sign(device, pair) == Status.BAD_ARGUMENT


@each_kind
@each_signing
def test_a_key_wiped_during_a_job_signs_nothing(library, signing, kind):
    device, job = device_for(library, signing.curve.name, kind), library.new("job")
    key, output = signing.key(device), library.new(2 * signing.size)
    assert device.call(f"{signing.name}_sign_start", job, output, key, b"m", 1, NULL) == Status.OK
    library.raw("octa_wipe", key, key.size)
    assert library.call("finish", job) == Status.BAD_ARGUMENT
    assert output.is_zero()


@each_signing
def test_a_lost_piece_cannot_end_in_a_valid_verdict(library, signing):
    calls = Calls(library)
    call, (verifier,) = calls.device.call, calls.fresh()[f"{signing.name}_verify_final"]
    assert call(f"{signing.name}_verify_update", verifier, b"m", 1) == Status.OK
    assert call(f"{signing.name}_verify_update", verifier, NULL, 1) == Status.BAD_ARGUMENT
    assert call(f"{signing.name}_verify_final", verifier) == Status.BAD_ARGUMENT


def test_only_a_mote_curve_has_a_size_and_keys(library):
    device = Device(library)
    assert [library.raw("octa_mote_size", CURVES[name].code) for name in MOTES] == [20, 24, 28, 32]
    for code in NOT_MOTE:
        key = library.new("mote_key")
        assert library.raw("octa_mote_size", code) == 0
        assert device.call("mote_load_key", key, code, SEED) == Status.BAD_ARGUMENT
        assert key.is_zero()


def test_a_shorter_mote_key_leaves_nothing_of_a_longer_one(library):
    device = Device(library)
    key = device.key("mote255", b"\xee" * 32)
    assert device.load("mote159", key, MOTE.secret) == Status.OK
    assert b"\xee" not in key.read()
    assert MOTE.run(device, key) == MOTE.shared


def test_the_header_numbers_the_curves_as_the_core_does():
    header = (INCLUDE_DIRS[0] / "octacurve.h").read_text()
    body = re.search(r"enum octa_curve {(.*?)}", header, re.DOTALL)[1]
    assert re.findall(r"(\w+) = (\d+)", body) == [("OCTA_NO_CURVE", "0")]
    numbered = enumerate(re.findall(r"OCTA_CURVE_(\w+)", body), 1)
    assert {name.lower(): code for code, name in numbered} == {
        name: curve.code for name, curve in CURVES.items()
    }


def test_the_header_has_the_packages_version():
    header = (INCLUDE_DIRS[0] / "octacurve.h").read_text()
    assert ".".join(re.findall(r"LIBRARY_VERSION_\w+ (\d+)\n", header)) == version("octacurve")


def test_wipe_clears_exactly_its_range(library):
    for start in range(5):
        for size in range(40):
            memory = library.new(b"\xff" * 48)
            library.raw("octa_wipe", memory.part(start, size), size)
            assert memory.read() == (b"\xff" * start + bytes(size)).ljust(48, b"\xff")


def test_each_status_has_its_own_text(library):
    texts = {library.raw("octa_status_text", status) for status in (*Status, 1)}
    assert len(texts - {NULL}) == len(Status) + 1
