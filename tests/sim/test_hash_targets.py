"""The targets with the hash option, and --hash on the command line."""

import json
import random
from contextlib import closing

import curve_cases as cases
import pytest

from octacurve.cli.main import run_command
from octacurve.protocol.requests import Exchange, Sign
from octacurve.sim.core.hash_target import HashCoreTarget
from octacurve.sim.core.model import CoreModel
from octacurve.sim.cpu.targets import cpu_target
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import SCALAR

FAST = Build.named("fast", with_hash=True)
RNG = random.Random(8)
# It overflows the core's queue, and is no whole number of words.
LONG = Sign(RNG.randbytes(32), RNG.randbytes(5003), RNG.randbytes(255))


def target(on, protect=False):
    if on == "core":
        return closing(HashCoreTarget(FAST, protect=protect))
    return closing(cpu_target(on, FAST, "accel", "large", protect=protect))


@pytest.mark.parametrize("protect", [False, True], ids=["plain", "protected"])
@pytest.mark.parametrize(
    "on",
    [
        "core",
        pytest.param("vexriscv", marks=pytest.mark.usage),
        pytest.param("cortex-m4", marks=pytest.mark.full),
    ],
)
def test_answers_and_refusals(on, protect):
    requests = [
        Exchange(LONG.seed, bytes(32)),
        *cases.random_requests(0),
        *([] if protect else cases.KNOWN_ANSWERS),
        LONG,
        cases.verification_of(LONG, cases.expected(LONG)),
        cases.verification_of(LONG, bytes(reversed(cases.expected(LONG)))),
    ]
    with target(on, protect) as device:
        for request in requests:
            assert cases.result_on(device, request) == cases.expected(request), request.operands


def test_the_core_signs_with_a_slot_and_counts_each_pass_over_the_message(monkeypatch):
    execute, calls = CoreModel.execute, []

    def watched(model, command, operands, *messages):
        calls.append((command, operands))
        return execute(model, command, operands, *messages)

    monkeypatch.setattr(CoreModel, "execute", watched)
    with target("core") as core:
        short, long = (core.run(Sign(LONG.seed, bytes(size))).cycles for size in (0, 12800))
    passes = [Command.SIGN_BEGIN, Command.SIGN_END, Command.SIGN_CONFIRM]
    assert [command for command, _ in calls[-3:]] == passes
    assert not any(SCALAR in operands for _, operands in calls)
    assert short < 27_000
    assert 4 * 160 < (long - short) / 100 < 4 * 240  # four compressions of 160 cycles a block


@pytest.mark.parametrize("on", ["core", "vexriscv"])
def test_a_request_for_another_curve_is_answered_with_an_error(on, tmp_path, capsys):
    request = {"op": "x448", "scalar": "07" * 56, "u": "05" * 56}
    (tmp_path / "requests").write_text(json.dumps(request))
    assert run_command(["batch", "--hash", "--on", on, str(tmp_path / "requests")]) == 1
    error = "line 1: the hash option is for the 25519 core, not for 448"
    assert json.loads(capsys.readouterr().out) == {"error": error}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("batch /dev/null --on vexriscv --path software", "drop --hash or --path software"),
        ("generate --curve 448 -o out", "not for 448"),
        ("build --board ulx3s --curve mote159", "not for mote159"),
        ("run main.c --curve 448", "not for 448"),
    ],
)
def test_what_the_option_cannot_serve_is_refused(command, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.c").touch()
    assert run_command([*command.split(), "--hash"]) == 2
    assert cause in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == ["main.c"]
