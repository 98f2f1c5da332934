"""The Python API, as the top-level package exports it."""

import io
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import octacurve
from octacurve import Device, PrivateKey, PublicKey, UserError
from octacurve.sim import reference
from octacurve.sim.core.model import CoreModel

SEED = bytes(range(32))
KEY = PrivateKey("ed25519", SEED)
PUBLIC = PublicKey("ed25519", reference.ed25519_public(SEED))


@pytest.fixture(scope="module")
def device():
    with Device() as device:
        yield device


def run_without(modules, code):
    blocked = f"import sys; sys.modules.update(dict.fromkeys({modules.split()}))"
    command = [sys.executable, "-c", f"{blocked}\n{code}"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_signing_and_verifying(device):
    assert device.public_key(KEY) == PUBLIC
    signature = device.sign(KEY, b"hello", context=b"c", prehash=True)
    assert signature == reference.ed25519_sign(SEED, b"hello", b"c", prehash=True)
    assert device.verify(PUBLIC, b"hello", signature, context=b"c", prehash=True) is True
    assert device.verify(PUBLIC, b"hello", signature, context=b"c") is False
    assert device.verify(PUBLIC, b"hello", signature[:-1], context=b"c", prehash=True) is False


@pytest.mark.parametrize("curve", ["25519", "448"])
def test_exchange_between_fresh_keys(device, curve):
    ours, theirs = PrivateKey.generate(f"x{curve}"), PrivateKey.generate(f"x{curve}")
    group = reference.MONTGOMERY[curve]
    assert ours != theirs
    assert group.clamp(ours.raw) == reference.to_int(ours.raw)
    secret = device.derive(ours, device.public_key(theirs))
    assert secret == group.exchange(theirs.raw, device.public_key(ours).raw)


def test_curves_cannot_be_mixed_up(device):
    with pytest.raises(UserError, match="is an X25519 key, but this needs an X448 key"):
        device.derive(PrivateKey.generate("x448"), PublicKey("x25519", SEED))
    with pytest.raises(UserError, match="a raw Ed448 key has 57 bytes, not 56"):
        PrivateKey("ed448", bytes(56))
    assert device.verify(PublicKey("ed448", bytes(57)), b"", bytes(64)) is False


def test_keys_cannot_be_mixed_up(device):
    with pytest.raises(TypeError, match="needs a PrivateKey"):
        device.sign(PUBLIC, b"")
    with pytest.raises(TypeError, match="needs a PublicKey"):
        device.verify(KEY, b"", bytes(64))
    with pytest.raises(UserError, match="needs an X25519 or X448 key"):
        device.derive(KEY, PUBLIC)


def test_threads_share_a_device(device):
    messages = [bytes([number]) for number in range(6)]
    with ThreadPoolExecutor(3) as pool:
        signatures = list(pool.map(lambda message: device.sign(KEY, message), messages))
    assert signatures == [reference.ed25519_sign(SEED, message) for message in messages]


def test_forked_children_sign_beside_their_parent(device, children):
    def sign():
        return [device.sign(KEY, message) for message in (b"a", b"b")]

    expected = sign()
    results = [children.start(sign), children.start(sign)]
    assert children.start(device.close)() is None
    assert [sign(), *(result() for result in results)] == 3 * [expected]


def test_fork_while_another_thread_is_in_a_call(device, children):
    is_inside, may_go_on = threading.Event(), threading.Event()

    class Slow(io.BytesIO):
        def read(self, size):
            is_inside.set()
            may_go_on.wait()
            return super().read(size)

    with ThreadPoolExecutor(1) as pool:
        ours = pool.submit(device.sign, KEY, Slow(b"parent"))
        is_inside.wait()
        theirs = children.start(lambda: device.sign(KEY, b"child"))
        may_go_on.set()
    assert ours.result() == reference.ed25519_sign(SEED, b"parent")
    assert theirs() == reference.ed25519_sign(SEED, b"child")


def test_trace_stays_the_parents_and_ends_while_a_child_lives(tmp_path, children):
    with Device(trace=tmp_path / "wave.vcd") as device:
        device.public_key(KEY)
        assert children.start(lambda: (device.public_key(KEY), device.close()))() == (PUBLIC, None)
        assert children.start(lambda: None)() is None
        assert not (tmp_path / "wave.vcd").exists()
    assert (tmp_path / "wave.vcd").read_bytes().count(b"$enddefinitions") == 1


def test_buffers_that_change_during_a_call_are_signed_as_they_were(device, monkeypatch):
    message, context, execute = bytearray(b"message"), bytearray(b"context"), CoreModel.execute

    def meddle(*arguments):
        message[0] += 1
        context[0] += 1
        return execute(*arguments)

    monkeypatch.setattr(CoreModel, "execute", meddle)
    signature = device.sign(KEY, message, context=context)
    assert signature == reference.ed25519_sign(SEED, b"message", b"context")


def test_call_from_within_a_call_is_refused(device):
    class Reentrant(io.BytesIO):
        def read(self, _size):
            device.public_key(KEY)

    with pytest.raises(UserError, match="interrupts its call"):
        device.sign(KEY, Reentrant())
    assert device.public_key(KEY) == PUBLIC


def test_interrupted_call_leaves_no_stale_answer(device):
    def sign_until_interrupted():
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        while True:
            device.sign(KEY, b"")

    device.public_key(KEY)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sign_until_interrupted()
    signal.signal(signal.SIGALRM, previous)
    assert device.public_key(KEY) == PUBLIC


def test_closed_device_refuses():
    with Device() as device:
        pass
    with pytest.raises(UserError, match="closed"):
        device.public_key(KEY)


def test_saving(tmp_path):
    file = tmp_path / "key"
    KEY.save(file, "der", passphrase="secret")
    with pytest.raises(UserError, match="exists already"):
        PUBLIC.save(file)
    assert PrivateKey.load(file, passphrase=b"secret") == KEY
    assert file.stat().st_mode & 0o777 == 0o600
    for form, passphrase in (("pem", ""), ("hex", "secret")):
        with pytest.raises(UserError, match="passphrase"):
            KEY.save(file, form, passphrase=passphrase, overwrite=True)
    PUBLIC.save(file, overwrite=True)
    assert PublicKey.load(file) == PUBLIC


def test_private_key_does_not_show_itself():
    assert repr(KEY) == "PrivateKey(scheme='ed25519')"


def test_surface():
    assert octacurve.__all__ == ["Device", "PrivateKey", "PublicKey", "SlotKey", "UserError"]
    assert set(octacurve.__all__) <= set(dir(octacurve))
    assert not hasattr(octacurve, "CoreTarget")


def test_key_commands_need_only_their_extra(folder):
    keygen = (
        "from octacurve.cli.main import run_command; sys.exit(run_command(['keygen', '-o', 'k']))"
    )
    assert "SOURCE[keys]" in run_without("cryptography serial rattler", keygen).stderr
    done = run_without("litex migen unicorn", keygen)
    assert done.returncode == 0, done.stderr
