"""Packets through the stream port's Verilog, and `batch --engines`."""

import json
import random
import resource
import subprocess
import sys
from contextlib import closing

import curve_cases as cases
import pytest
from builds import POOL

from octacurve.cli.main import run_command
from octacurve.errors import RequestError
from octacurve.protocol.packets import AnswerPacket, request_packet
from octacurve.protocol.requests import Exchange, ExchangePublic, Public, Verify
from octacurve.sim import reference as ref
from octacurve.sim.core.stream_model import StreamModel
from octacurve.sim.core.stream_target import StreamTarget, packet_for
from octacurve.spec.build import STREAM_BUS, Build
from octacurve.spec.packets import Job, Malformed
from octacurve.spec.regmap import VERDICT_VALID, Outcome

SEED = bytes(range(32))
PUBLIC = ref.ed25519_public(SEED)
SERVED = Exchange | ExchangePublic | Public | Verify
COMMAND = [sys.executable, "-m", "octacurve", "batch", "--hash", "--engines", "2"]
OTHERS = [
    Build.named(*names, bus=STREAM_BUS, **options)
    for *names, options in (
        ("fast", {"engines": 5}),
        ("fast", "448", {"engines": 2}),
        ("compact", {"with_hash": True}),
        ("compact", "mote159", {"engines": 3}),
        ("turbo", {"engines": 2, "with_hash": True}),
        ("tiny", {"engines": 2, "family": "ice40"}),
    )
]


@pytest.fixture
def port():
    with closing(StreamModel(POOL)) as model:
        yield model


def ask(port, packet):
    port.send(packet)
    return AnswerPacket.of(port.receive().packet)


def results(build, requests):
    def result(wait):
        try:
            return wait().result
        except RequestError:
            return None

    with closing(StreamTarget(build)) as target:
        return [result(wait) for _, wait in list(map(target.submit, requests))]


@pytest.mark.parametrize(
    "build",
    [POOL, *(pytest.param(each, marks=pytest.mark.full) for each in OTHERS)],
    ids=lambda build: build.label,
)
def test_mixed_jobs_get_their_own_answers(build):
    requests = [r for seed in range(3) for r in cases.random_requests(seed, build.curve.name)]
    requests = [each for each in requests if isinstance(each, SERVED)]
    size = build.curve.exchange_bytes
    requests.insert(2, Exchange(bytes(size), bytes(size), curve=build.curve))
    assert results(build, requests) == list(map(cases.expected, requests))


def test_the_port_hashes_any_length_of_message_and_context():
    def claim(size, context_size, prehash=False):
        message, context = map(random.Random(size).randbytes, (size, context_size))
        signature = ref.ed25519_sign(SEED, message, context, prehash)
        return Verify(PUBLIC, message, signature, context, prehash)

    sizes = [(0, 0), (1, 1), (47, 0), (48, 0), (62, 2), (64, 3), (3, 4), (700, 255)]
    assert all(results(POOL, [*(claim(*each) for each in sizes), claim(9, 0, prehash=True)]))


def test_a_malformed_packet_gets_its_error_and_the_next_its_answer(port):
    sound = {
        job: request_packet(POOL, 7, job, *[SEED] * len(job.operands))
        for job in Job
        if not job.takes_message
    }
    signed = packet_for(
        Verify(PUBLIC, b"", ref.ed25519_sign(SEED, b"", b"abcde"), b"abcde"), POOL, 7
    )
    flawed = {packet + bytes(n): Malformed.LONG_PACKET for packet in sound.values() for n in (1, 8)}
    for packet in (*sound.values(), signed):
        sizes = (1, 4, 6, 8, 12, 41, len(packet) - 4, len(packet) - 1)
        flawed |= {packet[:n]: Malformed.SHORT_PACKET for n in sizes if n < len(packet)}
    for command in (0, 5, 8, 0x81, 0x101, 1 << 16 | 6, 1 << 18 | 7, 1 << 31 | 1):
        for rest in (b"", SEED * 2):
            flawed[signed[:4] + command.to_bytes(4, "little") + rest] = Malformed.UNKNOWN_COMMAND

    for packet, outcome in flawed.items():
        assert ask(port, packet) == (7, outcome, bytes(32)), packet.hex()
    assert ask(port, signed) == (7, Outcome.OK, VERDICT_VALID.to_bytes(32, "little"))
    assert ask(port, sound[Job.SEED_PUBLIC]) == (7, Outcome.OK, PUBLIC)


def test_when_jobs_end_depends_on_no_secret():
    def times(seed):
        secret = random.Random(seed).randbytes(32) if seed else bytes(32)
        requests = [Exchange(secret, secret), Public(secret), ExchangePublic(secret)] * 2
        with closing(StreamModel(POOL)) as port:
            for tag, request in enumerate(requests):
                port.send(packet_for(request, POOL, tag))
            return [port.receive()[1:] for _ in requests]

    assert times(0) == times(1) == times(2)


def line(op, **fields):
    return json.dumps({"op": op, **fields}, default=bytes.hex) + "\n"


def test_batch_keeps_the_engines_full_and_the_answers_in_order():
    exchange = line("x25519", scalar=SEED, u=PUBLIC)
    lines = [exchange, line("ed25519_sign", seed=SEED, message=b""), "?\n"]
    scalar = ref.EDWARDS["25519"].expand_seed(SEED)[0].to_bytes(32, "little")
    lines += [line("ed25519_public", seed=SEED), line("ed25519_base", scalar=scalar)]
    lines += [exchange] * 3
    done = subprocess.run(
        COMMAND, input="".join(lines), capture_output=True, text=True, check=False
    )
    first, refused, _, *rest = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, refused["error"].count("does not serve ed25519_sign")) == (1, 1)
    shared = ref.x25519(SEED, PUBLIC).hex()
    assert [each["out"] for each in (first, *rest)] == [shared, *[PUBLIC.hex()] * 2, *[shared] * 3]
    assert rest[1]["finished_at"] < first["finished_at"]
    assert rest[-1]["finished_at"] < 2.7 * first["cycles"]


def test_batch_answers_a_sender_that_waits():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for _ in range(2):
            print(line("ed25519_public", seed=SEED), end="", file=run.stdin, flush=True)
            assert json.loads(run.stdout.readline())["out"] == PUBLIC.hex()


@pytest.mark.full
def test_batch_holds_no_more_for_a_long_input(tmp_path):
    def peak(lines):
        (tmp_path / "in").write_text(line("ed25519_public", seed=SEED) + "?\n" * lines)
        subprocess.run([*COMMAND, tmp_path / "in"], stdout=subprocess.DEVNULL, check=False)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss

    assert peak(10) * 1.2 > peak(1_000_000)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("batch --engines 0", "1 to 64 engines"),
        ("batch --engines 2 --protect", "no protection"),
        ("batch --engines 2 --on vexriscv", "no CPU"),
        ("generate -o . --engines 2", "need the bus axi4-stream"),
        ("generate -o . --bus axi4-stream --engines 65", "1 to 64 engines"),
        ("generate -o . --bus axi4-stream --core-clock", "one clock"),
        ("generate -o . --bus axi4-stream --base-address 0", "no addresses"),
        ("generate -o . --bus axi4-stream --hash --commands exchange", "hashes nothing"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    assert run_command([*arguments.split(), *["empty"] * arguments.startswith("batch")]) == 2
    assert cause in capsys.readouterr().err
