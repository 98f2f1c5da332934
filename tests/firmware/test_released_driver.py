"""The driver of release 0.1.0 runs on today's cores, which also mend what it cannot see."""

import hashlib
from contextlib import closing

import pytest
from builds import HASH_BUILDS, builds
from c_library import COUNTING_SOURCE, NULL, SERVER, Device, Library, Status, calls_of
from hash_core import HashCore
from release import COMMIT, run_released
from sample_calls import ANSWERS, PUBLIC, SEED, SHARED, SIGNATURE, prepare

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.build import PROFILES
from octacurve.spec.commands import Command
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool

pytestmark = pytest.mark.full
each_protection = pytest.mark.parametrize("protected", [False, True])
WRITE_DRIVER = """
from pathlib import Path
from octacurve import firmware
firmware.write_driver(Path("driver"), with_hash=True)
"""


def build_server(folder):
    run_released("-c", WRITE_DRIVER, cwd=folder)
    sources = [SERVER[0], COUNTING_SOURCE, *folder.glob("driver/src/**/*.c")]
    flags = ["-O1", f"-I{folder}/driver/include", "-rdynamic", "-ldl"]
    run_tool("clang", *sources, *flags, "-o", folder / "server")


@pytest.fixture
def library():
    folder = cached("released-driver", [COMMIT, *SERVER], build_server, "Compiling the release")
    with Library(server=folder / "server") as library:
        yield library


def device_on(library, core, protected):
    device = Device(library, core, interrupt=True)
    assert device.status == Status.OK
    return device.protect() if protected else device


@each_protection
@pytest.mark.parametrize("build", builds([*PROFILES, *HASH_BUILDS]))
def test_the_calls_of_25519(library, build, protected):
    with closing(HashCore(build)) as core:
        device = device_on(library, core, protected)
        assert {name: prepare(device, name)() for name in ANSWERS} == ANSWERS


@each_protection
@pytest.mark.parametrize("build", builds(["fast-448", "turbo-448", "fast-mote159"]))
def test_the_other_curves(library, build, protected):
    curve = build.curve.name
    scheme = "x448" if curve == "448" else curve
    model = ref.MONTGOMERY[curve]
    secret, peer, seed = bytes(range(model.size)), bytes(range(9, 9 + model.size)), bytes(57)
    with closing(HashCore(build)) as core:
        device = device_on(library, core, protected)
        shared = device.output(calls_of(scheme), model.size, device.key(scheme, secret), peer)
        assert shared == model.exchange(secret, peer)
        if curve == "448":
            signature = device.output("ed448_sign", 114, device.key("ed448", seed), b"m", 1, NULL)
            assert signature == ref.ed448_sign(seed, b"m")


@each_protection
def test_slots_and_hashing_in_pieces(library, hash_core, protected):
    device, state = device_on(library, hash_core, protected), library.new("sha512_state")
    signing, exchange = library.new("ed25519_key"), library.new("x25519_key")
    assert device.call("ed25519_store_key", signing, 1, SEED) == Status.OK
    assert device.call("x25519_store_key", exchange, 3, SEED) == Status.OK
    assert device.output("ed25519_sign", 64, signing, b"m", 1, NULL) == SIGNATURE
    assert device.output("x25519", 32, exchange, PUBLIC) == SHARED
    assert device.call("lock_slot", 1) == device.call("erase_slot", 3) == Status.OK
    assert device.call("sha512_init", state) == Status.OK
    for _ in range(3):
        assert device.call("sha512_update", state, bytes(200), 200) == Status.OK
    assert device.output("sha512_final", 64, state) == hashlib.sha512(bytes(600)).digest()


def test_a_reset_that_it_misses_is_an_error_and_touches_no_slot(library, hash_core):
    device = device_on(library, hash_core, protected=False)
    hash_core.reset_before(Command.POINT_MULTIPLY)
    assert prepare(device, "multiply")() == Status.FAULT
    hash_core.reset_before(Command.LOAD_SIGNING_KEY)
    assert device.call("ed25519_store_key", library.new("ed25519_key"), 2, SEED) == Status.FAULT
    assert hash_core.model.read_word(regmap.KEY_STATUS.offset) == 0
