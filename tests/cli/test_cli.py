"""The `octacurve` command, run as a user would run it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import curve_cases as cases
import pytest
from nacl import bindings as sodium

from octacurve.protocol.request_json import OPERATIONS
from octacurve.sim import reference as ref
from octacurve.sim.core.target import CoreTarget

COMMAND = Path(sys.executable).with_name("octacurve")
SECRET = "c0ffee5a" * 8
PUBLIC = ref.ed25519_public(bytes.fromhex(SECRET)).hex()


def line(op="ed25519_public", **fields):
    return json.dumps({"op": op, **fields})


GOOD = line(seed=SECRET)


def octacurve(*arguments, stdin=b"", **options):
    done = subprocess.run(
        [COMMAND, *arguments], input=stdin, capture_output=True, check=False, **options
    )
    assert b"Traceback" not in done.stderr
    return done


def batch(lines, *arguments):
    done = octacurve("batch", *arguments, stdin="\n".join(lines).encode())
    return done.returncode, [json.loads(answer) for answer in done.stdout.splitlines()]


@pytest.mark.parametrize(
    "target",
    [
        *("--on core", "--on vexriscv", "--profile compact"),
        pytest.param("--on vexriscv --path software", marks=pytest.mark.full),
    ],
)
def test_batch_answers_every_op_in_order(target):
    ops = {kind: op for op, kind in OPERATIONS.items()}
    requests = cases.random_requests(0)
    lines = [
        json.dumps({"op": ops[type(request), request.curve], **request.operands}, default=bytes.hex)
        for request in requests
    ]
    status, answers = batch(lines, *target.split())
    assert status == 0
    assert all(answer.pop("cycles") > 0 for answer in answers)
    assert answers == [
        {"valid": result} if isinstance(result, bool) else {"out": result.hex()}
        for result in map(cases.expected, requests)
    ]


@pytest.mark.parametrize(
    "target", ["--digits 1", "--protect", "--on vexriscv", "--on cortex-m4 --path software"]
)
def test_batch_gives_the_public_key_of_rfc_7748(target):
    alice = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
    status, (answer,) = batch([line("x25519_public", scalar=alice)], *target.split())
    assert status == 0
    assert answer["out"] == "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"


@pytest.mark.parametrize("target", ["--on core", "--on vexriscv"])
def test_batch_has_the_calls_on_points(target):
    public, one, two = bytes.fromhex(PUBLIC), "01" + "00" * 31, "02" + "00" * 31
    lines = [
        line("ed25519_base", scalar=SECRET),
        line("ed25519_add", point=PUBLIC, addend=PUBLIC),
        line("ed25519_to_x25519", public=PUBLIC),
        line("ed25519_add", point=PUBLIC, addend=two),
        line("ed25519_to_x25519", public=one),
    ]
    status, answers = batch(lines, *target.split())
    assert [bytes.fromhex(answer["out"]) for answer in answers[:3]] == [
        sodium.crypto_scalarmult_ed25519_base_noclamp(bytes.fromhex(SECRET)),
        sodium.crypto_core_ed25519_add(public, public),
        sodium.crypto_sign_ed25519_pk_to_curve25519(public),
    ]
    assert (status, ["canonical" in answer["error"] for answer in answers[3:]]) == (1, [True] * 2)


@pytest.mark.parametrize(
    "target",
    [
        *("--on core", "--hash", "--hash --protect", "--on vexriscv"),
        *(
            pytest.param(target, marks=pytest.mark.full)
            for target in ("--on vexriscv --hash --protect", "--on cortex-m4 --path software")
        ),
    ],
)
def test_hedged_signatures_differ_and_verify_under_libsodium(target):
    lines = [line("ed25519_sign", seed=SECRET, message="6d", hedged=n < 2) for n in range(3)]
    status, answers = batch(lines, *target.split())
    signatures = [bytes.fromhex(answer["out"]) for answer in answers]
    assert (status, len(set(signatures))) == (0, 3)
    assert signatures[-1] == ref.ed25519_sign(bytes.fromhex(SECRET), b"m")
    for signature in signatures:
        assert sodium.crypto_sign_open(signature + b"m", bytes.fromhex(PUBLIC)) == b"m"


def test_batch_refuses_a_mote_curve_on_turbo_and_goes_on():
    lines = [line("mote159", scalar="11" * 20, u="09" * 20), line("x25519_public", scalar=SECRET)]
    _, (refusal, answer) = batch(lines, "--profile", "turbo")
    assert "has no turbo core" in refusal["error"]
    assert "out" in answer


def test_an_invalid_signature_is_an_answer_not_an_error():
    status, [answer] = batch(
        [line("ed25519_verify", public=PUBLIC, message="", signature="0" * 128)]
    )
    assert (status, answer["valid"]) == (0, False)


BAD_LINES = {
    GOOD[:-1]: "not valid JSON",
    SECRET: "not valid JSON",
    GOOD + GOOD: "extra data at column",
    f"[{GOOD}]": "must be a JSON object",
    "9" * 5000: "must be a JSON object",
    "[" * 1_000_000: "nested too deeply",
    "[" + "[]," * 1000 + "[]]": "too many values",
    json.dumps({"seed": SECRET}): "op is missing",
    line("x449"): "unknown op 'x449'; the ops are x25519, ",
    line(SECRET): "unknown op;",
    line([SECRET]): "unknown op;",
    line(): "ed25519_public needs the field seed",
    line(sead=SECRET): "unknown field 'sead'; ed25519_public takes seed",
    line(**{SECRET: "seed"}): "unknown field;",
    f'{GOOD[:-1]}, "seed": "{SECRET}"}}': "'seed' is given twice",
    line(seed=7): "seed must be a string of hex digits",
    line(seed=SECRET[:-1]): "seed has an odd number of hex digits (63)",
    line(seed=SECRET[:-2]): "seed must be 32 bytes, not 31",
    line(seed=SECRET * 2): "seed must be 32 bytes, not 64",
    line(seed=SECRET[:-1] + "g"): "character 64 of seed is not a hex digit",
    line(seed="0x" + SECRET): "without 0x",
    line("ed25519_sign", seed=SECRET, message="", prehash="false"): "prehash must be true or false",
    line("ed25519_sign", seed=SECRET, message="", context="00" * 256): "at most 255 bytes, not 256",
    line("ed25519_verify", public=PUBLIC, message="", signature=""): "must be 64 bytes, not 0",
    line("x25519", scalar=SECRET, u="00" * 32): "small order",
    line("ed25519_mul", scalar=SECRET, point=cases.OFF_CURVE.hex()): "not the canonical encoding",
}


def test_each_bad_line_is_explained_and_the_batch_goes_on():
    status, answers = batch(["", *BAD_LINES, GOOD])
    assert status == 1
    assert answers.pop()["out"] == PUBLIC
    for number, (answer, cause) in enumerate(zip(answers, BAD_LINES.values(), strict=True), 2):
        assert list(answer) == ["error"]
        assert answer["error"].startswith(f"line {number}: ")
        assert cause in answer["error"]
        assert SECRET[:6] not in answer["error"]


def test_messages_are_taken_up_to_the_limit():
    limit = CoreTarget.max_message_bytes
    sizes = (limit + 1, 2 * limit, limit)
    _, answers = batch(line("ed25519_sign", seed=SECRET, message="00" * size) for size in sizes)
    just_over, far_over, longest = answers
    assert f"at most {limit:,} bytes" in just_over["error"]
    assert f"under {2 * limit + 2**16:,} characters" in far_over["error"]
    assert longest["out"] == ref.ed25519_sign(bytes.fromhex(SECRET), bytes(limit)).hex()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_are_ordinary_input(tmp_path, encoding):
    file = tmp_path / "requests.jsonl"
    file.write_bytes(f"{GOOD}\r\n\r\n \t\r\n  {line(seed=SECRET.upper())} \r\n".encode(encoding))
    status, answers = batch([], file)
    assert (status, [answer["out"] for answer in answers]) == (0, [PUBLIC, PUBLIC])


def test_bytes_that_are_not_text_spoil_only_their_line():
    done = octacurve("batch", stdin=b"\x80\xff\x00\n" + GOOD.encode())
    spoilt, good = map(json.loads, done.stdout.splitlines())
    assert "not valid JSON" in spoilt["error"]
    assert good["out"] == PUBLIC


@pytest.fixture
def conversation():
    """A batch that has answered one request while its input is still open."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs inherit it ignored
    with subprocess.Popen(
        [COMMAND, "batch"], stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True
    ) as run:
        print(GOOD, file=run.stdin, flush=True)
        assert json.loads(run.stdout.readline())["out"] == PUBLIC
        yield run


def test_ctrl_c_ends_quietly(conversation):
    conversation.send_signal(signal.SIGINT)
    assert conversation.wait() == -signal.SIGINT
    assert "KeyboardInterrupt" not in conversation.stderr.read()


def test_a_closed_pipe_ends_quietly(conversation):
    conversation.stdout.close()
    print(GOOD, file=conversation.stdin, flush=True)
    assert conversation.wait() == 128 + signal.SIGPIPE
    assert "BrokenPipe" not in conversation.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "required: COMMAND"),
        ("batch absent.jsonl", "cannot read absent.jsonl: No such file"),
        ("batch .", "cannot read .: Is a directory"),
        ("batch --path software", "add --on vexriscv"),
        ("batch --on z80", "invalid choice: 'z80'"),
        ("batch --quick", "unrecognized arguments: --quick; see `octacurve batch --help`"),
        (f"sign key message {SECRET} hunter2 --pin=1234", "arguments: … --pin; see"),
        (f"keygen --scheme {SECRET} -o key", "invalid choice: '…'"),
        ("generate", "required: -o"),
        ("generate -o file", "cannot make the folder file"),
    ],
)
def test_a_bad_command_gets_one_sentence(tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    done = octacurve(*arguments.split(), cwd=tmp_path)
    [sentence] = done.stderr.decode().splitlines()
    assert cause in sentence
    assert SECRET[:6] not in sentence
    assert (done.returncode, done.stdout) == (2, b"")


def test_generate_names_a_cache_that_its_yosys_cannot_use(tmp_path):
    (tmp_path / "file").touch()
    shut = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "file")}
    done = octacurve("generate", "--profile", "compact", "-o", tmp_path / "out", env=shut)
    [sentence] = done.stderr.decode().splitlines()
    assert (done.returncode, "set XDG_CACHE_HOME" in sentence) == (2, True)


def test_only_simulation_needs_tools_or_a_cache(tmp_path):
    (tmp_path / "file").touch()
    bare = os.environ | {"PATH": "", "OCTACURVE_CACHE": str(tmp_path / "file" / "cache")}

    done = octacurve("generate", "--profile", "compact", "-o", tmp_path / "a" / "b", env=bare)
    verilog = (tmp_path / "a" / "b" / "octacurve.v").read_text()
    assert done.returncode == 0
    assert "module octacurve(" in verilog
    assert str(Path(__file__).parents[2]) not in verilog

    done = octacurve("batch", stdin=GOOD.encode(), env=bare)
    assert done.returncode == 2
    assert b"set OCTACURVE_CACHE" in done.stderr
