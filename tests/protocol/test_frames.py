"""Both ends of the framing against each other, with the C under sanitizers."""

import io
import random
import subprocess
from pathlib import Path

import pytest

from octacurve.protocol.frames import DELIMITER, decode_frame, encode_frame
from octacurve.sim.cpu.cross_compile import APPS, library_includes
from octacurve.tools.toolchain import run_tool

CAPACITY, MAX_WRITE = 520, 144


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    program = tmp_path_factory.mktemp("fuzz") / "frame_fuzz"
    run_tool(
        "gcc",
        *("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
        *(f"-I{folder}" for folder in (APPS, *library_includes())),
        *(f"-DCAPACITY={CAPACITY}", Path(__file__).with_name("frame_fuzz.c"), APPS / "frame.c"),
        *("-o", program),
    )
    return program


def payloads_in(program, stream):
    """Return what the host finds between the delimiters, having checked that the C agrees."""
    done = subprocess.run([program], input=stream, capture_output=True, check=False, env={})
    assert done.returncode == 0, done.stderr.decode()
    output = io.BytesIO(done.stdout)
    payloads = [decode_frame(frame) or b"" for frame in stream.split(DELIMITER)[:-1]]
    for payload in payloads:
        assert int.from_bytes(output.read(4), "little") == len(payload)
        assert output.read(CAPACITY) == payload[:CAPACITY].ljust(CAPACITY, b"\0")
        if 0 < len(payload) <= MAX_WRITE:
            assert output.read(len(frame := encode_frame(payload))) == frame
    return list(filter(None, payloads))


def test_frame_is_cobs_around_the_crc_of_zlib():
    assert encode_frame(b"123456789") == b"\0\x0e123456789\x26\x39\xf4\xcb\0"


def test_payloads_of_every_size_survive(program):
    chance = random.Random(1)
    payloads = [
        payload
        for size in range(1, CAPACITY + 10)
        for payload in (bytes(size), b"\xff" * size, b"\1" * size + b"\0", chance.randbytes(size))
    ]
    assert payloads_in(program, b"".join(map(encode_frame, payloads))) == payloads


def test_no_spoilt_byte_gives_another_payload_or_costs_the_next_frame(program):
    payload = random.Random(2).randbytes(30) + bytes(3) + b"\7" * 260
    frame, after = encode_frame(payload), encode_frame(b"next")
    spoilt = [
        frame[:place] + replacement + frame[place + 1 :]
        for place, byte in enumerate(frame)
        for replacement in (
            b"",
            b"\0",
            bytes([byte] * 2),
            *(bytes([byte ^ 1 << b]) for b in range(8)),
        )
    ]
    found = payloads_in(program, after.join(spoilt) + after)
    assert [each for each in found if each != payload] == [b"next"] * len(spoilt)


def test_noise_holds_no_frame(program):
    chance = random.Random(3)
    noise = chance.randbytes(500_000) + bytes(chance.choices([0, 1, 1, 1, 2, 3, 255], k=20_000))
    assert payloads_in(program, noise + b"\1" * 100_000 + DELIMITER) == []
