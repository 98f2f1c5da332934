"""The serial protocol, against the simulated SoC behind a pseudo-terminal that spoils bytes."""

import os
import pty
import queue
import random
import select
import subprocess
import threading
import tty
from contextlib import closing, suppress
from pathlib import Path

import pytest

from octacurve import Device, PrivateKey, PublicKey, UserError
from octacurve.errors import ToolError
from octacurve.protocol import wire
from octacurve.protocol.frames import DELIMITER, decode_frame, encode_frame
from octacurve.protocol.requests import Public, Sign, Verify
from octacurve.protocol.serial_port import SerialTarget
from octacurve.sim import reference
from octacurve.sim.cpu.server import SERVER_SOURCES
from octacurve.sim.cpu.soc_model import SocSimulation, build_demo_soc
from octacurve.sim.cpu.vexriscv import WATCHDOG_CYCLES
from octacurve.sim.cpu.vexriscv_firmware import build_firmware
from octacurve.spec.build import PLAIN_BUILDS, Build
from octacurve.spec.curves import CURVE25519

SEED = random.Random(1).randbytes(32)
PUBLIC = reference.ed25519_public(SEED)
BOOT_TEXT = b"\r\nOctacurve self-test\r\nAccelerator: passed\r\n"
BRIEF = (0.02,) * 3  # waits, where no reply will come
PATIENT = (0.1,) * 20 + (2,) * 20  # where one must, however busy the machine


def intact(frame):
    return frame


class Board:
    """`to_board` and `to_host` get each frame, and return the bytes that arrive in its place."""

    def __init__(self, model, rom):
        self.to_board = self.to_host = intact
        self.near, self._far = pty.openpty()
        tty.setraw(self._far)
        self.port = os.ttyname(self._far)
        command, pipe = [model.program, str(WATCHDOG_CYCLES)], subprocess.PIPE
        self._soc = subprocess.Popen(command, cwd=rom, stdin=pipe, stdout=pipe)
        self._wire = threading.Thread(target=self._carry)
        self._wire.start()

    def close(self):
        self._soc.kill()
        self._wire.join()
        self._soc.communicate()
        os.close(self._far)

    def unplug(self, _frame):
        self._soc.kill()
        return b""

    def _carry(self):
        routes = {
            self.near: ("to_board", self._soc.stdin.fileno()),
            self._soc.stdout.fileno(): ("to_host", self.near),
        }
        unfinished = dict.fromkeys(routes, b"")
        with suppress(BrokenPipeError):
            while piece := os.read(source := select.select(routes, [], [])[0][0], 4096):
                *frames, unfinished[source] = (unfinished[source] + piece).split(DELIMITER)
                direction, sink = routes[source]
                for frame in filter(None, frames):
                    os.write(sink, getattr(self, direction)(DELIMITER + frame + DELIMITER))
        os.close(self.near)


@pytest.fixture(scope="module")
def firmware():
    model = build_demo_soc(PLAIN_BUILDS["fast"])
    return model, build_firmware(SERVER_SOURCES, model.include_dir)


@pytest.fixture
def board(firmware):
    with closing(Board(*firmware)) as board:
        yield board


def dropped(frame, place):
    return frame[:place] + frame[place + 1 :]


def garbled(frame, place):
    return frame[:place] + bytes([frame[place] ^ 1 << place % 8]) + frame[place + 1 :]


def doubled(frame, place):
    return frame[: place + 1] + frame[place:]


def cut_short(frame, place):
    return frame[:place]


def rewritten(frame, place, byte):
    """With a CRC that is right."""
    payload = bytearray(decode_frame(frame.strip(DELIMITER)))
    payload[place] = byte
    return encode_frame(bytes(payload))


def test_commands_give_the_same_on_a_board(octacurve, board):
    seen = set()  # a simulation is slow enough to be asked again, and would work through each copy
    board.to_board = lambda frame: b"" if frame in seen else seen.add(frame) or frame
    octacurve("keygen -o key --port", board.port)
    octacurve("keygen -o x --scheme x25519 --port", board.port)
    Path("longest").write_bytes(bytes(range(256)) * 12)
    Path("huge").write_bytes(bytes(10**6))
    octacurve("sign key huge --prehash -o signature")
    for line, status in {
        "pubkey key": 0,
        "derive x x.pub": 0,
        "sign key longest --context boot": 0,
        "sign key huge --format ssh": 0,
        "verify key.pub huge signature --prehash": 0,
        "verify key.pub longest signature --prehash": 1,
    }.items():
        on_board = octacurve(line, "--port", board.port, status=status).output
        assert on_board == octacurve(line, status=status).output
    refusal = octacurve("sign key huge --port", board.port, status=2).errors
    assert "bytes, but the firmware holds 3,072" in refusal


def test_the_commands_fill_use_and_shut_a_boards_slots(octacurve, board):
    PrivateKey("ed25519", SEED).save("key")
    refusal = octacurve("slot store 0 key --port", board.port, status=2).errors
    assert "come with --hash" in refusal

    model = build_demo_soc(Build.named("fast", with_hash=True))
    rom = build_firmware(SERVER_SOURCES, model.include_dir, with_hash=True)
    with closing(Board(model, rom)) as with_slots:
        seen = set()
        with_slots.to_board = lambda frame: b"" if frame in seen else seen.add(frame) or frame

        def run(line, **options):
            return octacurve(line, "--port", with_slots.port, **options)

        assert "cannot lock slot 2 (empty)" in run("slot lock 2", status=2).errors
        assert run("slot store 2 key").output == b"slot 2: an Ed25519 key\n"
        assert run("slot pin 2").output == b"slot 2: an Ed25519 key, locked, pinned\n"
        assert "cannot erase slot 2" in run("slot erase 2", status=2).errors
        assert run("pubkey slot:2 --format raw").output == PUBLIC
        assert run("sign slot:2 -", stdin=b"m").output == reference.ed25519_sign(SEED, b"m")
        assert run("slot show").output.count(b"empty") == 3
        assert "add --protect" in run("slot store 1 key --guarded", status=2).errors
        assert run("slot store 1 key --guarded --protect").output.endswith(b"key, guarded\n")
        assert "add --protect" in run("sign slot:1 -", stdin=b"m", status=2).errors
        hedged = run("sign slot:1 - --protect --hedged", stdin=b"m").output
        assert hedged != reference.ed25519_sign(SEED, b"m")


@pytest.mark.parametrize("direction", ["to_board", "to_host"])
@pytest.mark.parametrize("spoil", [dropped, garbled, doubled, cut_short])
def test_spoilt_frame_is_sent_again(board, direction, spoil):
    places = [70, 3]  # the key or the signature; the envelope
    with closing(SerialTarget(board.port, PATIENT)) as target:
        assert target.max_message_bytes == 3072
        setattr(board, direction, lambda frame: spoil(frame, places.pop()) if places else frame)
        assert target.run(Sign(SEED, b"m")).result == reference.ed25519_sign(SEED, b"m")
    assert not places


@pytest.mark.parametrize("requests", [2, pytest.param(20, marks=pytest.mark.full)])
def test_noisy_line_gives_only_right_answers(board, requests):
    def noise(seed):
        chance, history = random.Random(seed), [BOOT_TEXT]

        def spoil(frame):
            history.append(frame)
            while chance.random() < 0.4 and frame:
                harm = chance.choice([dropped, garbled, doubled, cut_short])
                frame = harm(frame, chance.randrange(len(frame)))
            return chance.choice([b"", b"", chance.randbytes(9), chance.choice(history)]) + frame

        return spoil

    board.to_board, board.to_host = noise(1), noise(2)
    with closing(SerialTarget(board.port, PATIENT)) as target:
        for number in range(requests):
            message = bytes([number]) * number
            signature = target.run(Sign(SEED, message)).result
            assert signature == reference.ed25519_sign(SEED, message)
            request = Verify(PUBLIC, message + b"!" * (number % 2), signature)
            assert target.run(request).result is (number % 2 == 0)


def test_old_verdicts_and_boot_text_are_not_answers(board):
    history = [BOOT_TEXT]

    def replay_everything(frame):
        history.append(frame)
        return b"".join(history)

    board.to_host = replay_everything
    signature, key = reference.ed25519_sign(SEED, b"signed"), PublicKey("ed25519", PUBLIC)
    for messages in ([b"signed", b"forged"], [b"forged"]):  # in one session, and across two
        with Device(board.port) as device:
            for message in messages:
                assert device.verify(key, message, signature) is (message == b"signed")


@pytest.mark.parametrize(
    "answer",
    [lambda _: b"", intact, lambda _: BOOT_TEXT * 20, lambda frame: garbled(frame, 50)],
    ids=["silence", "echo", "text", "garbage"],
)
def test_other_device_is_an_error_and_gets_no_key(board, answer):
    heard = queue.SimpleQueue()

    def impersonate(frame):
        heard.put(decode_frame(frame.strip(DELIMITER)))
        os.write(board.near, answer(frame))
        return b""

    board.to_board = impersonate
    with closing(SerialTarget(board.port, BRIEF)) as target:
        with pytest.raises(ToolError, match="no valid reply in 3 tries"):
            target.run(Public(SEED))
    assert all(SEED not in heard.get(timeout=10) for _ in BRIEF)


def test_unplugged_board_is_an_error(board):
    board.to_board = board.unplug
    with Device(board.port) as device, pytest.raises(UserError, match="unplugged"):
        device.public_key(PrivateKey("ed25519", SEED))


def test_port_serves_one_program_at_a_time(board):
    with Device(board.port) as first, Device(board.port) as second:
        first.public_key(PrivateKey("ed25519", SEED))
        with pytest.raises(UserError, match="another program has locked it"):
            second.public_key(PrivateKey("ed25519", SEED))


def test_forked_child_leaves_the_port_to_its_parent(board, children):
    key = PrivateKey("ed25519", SEED)
    with Device(board.port) as device:
        device.public_key(key)
        assert "has locked it" in str(children.start(lambda: device.sign(key, b""))())
        assert device.public_key(key).raw == PUBLIC
    later = Device(board.port)  # the first child lives, but has let go of the lock
    assert children.start(lambda: later.public_key(key))().raw == PUBLIC


def test_wrong_signature_from_a_board_is_withheld(octacurve, board):
    PrivateKey("ed25519", SEED).save("key")
    board.to_board = lambda frame: rewritten(frame, 112, 0) if SEED[:8] in frame else frame
    done = octacurve("sign key - --port", board.port, stdin=b"message", status=2)
    assert (done.output, "is withheld" in done.errors) == (b"", True)


def test_board_of_another_curve_is_named_and_goes_on(board):
    with Device(board.port) as device:
        with pytest.raises(UserError, match="built for curve 25519, not 448"):
            device.public_key(PrivateKey.generate("ed448"))
        assert device.public_key(PrivateKey("ed25519", SEED)).raw == PUBLIC


@pytest.mark.full
def test_448_commands_give_the_same_on_a_448_board(octacurve):
    build = Build.named("fast", "448")
    model = build_demo_soc(build)
    rom = build_firmware(SERVER_SOURCES, model.include_dir, [wire.curve_flag(build.curve)])
    Path("huge").write_bytes(bytes(10**6))
    with closing(Board(model, rom)) as board:
        seen = set()
        board.to_board = lambda frame: b"" if frame in seen else seen.add(frame) or frame
        octacurve("keygen -o key --scheme ed448 --port", board.port)
        octacurve("keygen -o x --scheme x448 --port", board.port)
        octacurve("sign key huge --prehash --context boot -o signature --port", board.port)
        octacurve("verify key.pub huge signature --prehash --context boot")
        for line in ("derive x x.pub", "verify key.pub huge signature --prehash --context boot"):
            assert octacurve(line, "--port", board.port).output == octacurve(line).output
        refusal = octacurve("keygen -o other --port", board.port, status=2).errors
    assert "built for curve 448, not 25519" in refusal


def test_firmware_of_another_version_is_named(board):
    board.to_host = lambda frame: rewritten(frame, 1, 2)
    with Device(board.port) as device, pytest.raises(UserError, match="speaks version 2"):
        device.public_key(PrivateKey("ed25519", SEED))


def test_firmware_refuses_what_it_does_not_understand_and_goes_on(firmware):
    def framed(request, extra=b""):
        encoded = wire.encode_request(request, 10**6, in_software=False)
        return wire.frame_request(encoded + extra, 7)

    good = framed(Public(SEED))
    with closing(SocSimulation(*firmware, WATCHDOG_CYCLES)) as soc:
        for frame, status in [
            (rewritten(good, 1, 2), 1),
            (rewritten(good, 8, 15), 2),
            (rewritten(good, 15, 0xFF), 3),
            (framed(Public(SEED), b"!"), 3),
            (framed(Sign(SEED, b"m" * 3073)), 3),
            (framed(Sign(SEED, b"m" * 5000)), 3),
            (rewritten(framed(Sign(SEED, b"")), 10, 9), -4),
            (rewritten(rewritten(good, 8, 7), 0, ord("A")) + encode_frame(b"Q") + good, 0),
        ]:
            received = soc.exchange(frame, wire.reply_frame_bytes(CURVE25519))
            reply = wire.reply_in(received.strip(DELIMITER), 7)
            assert reply.status == status
    assert reply.output[:32] == PUBLIC
