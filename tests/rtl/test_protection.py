"""`--protect` changes what an answer costs, and never the answer."""

import random
from contextlib import closing

import curve_cases as cases
import pytest
from builds import PROTECTED

from octacurve import Device, PrivateKey
from octacurve.cli.main import run_command
from octacurve.errors import ToolError
from octacurve.protocol.requests import Exchange, Sign, Verify
from octacurve.sim import reference as ref
from octacurve.sim.core.model import CoreModel
from octacurve.sim.core.target import CoreTarget
from octacurve.sim.cpu.targets import cpu_target
from octacurve.spec.build import PLAIN_BUILDS, PROFILES
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERANDS, POINT

FAST = PLAIN_BUILDS["fast"]


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


def target(on, path, protect):
    if on in PROFILES:
        return closing(CoreTarget(PLAIN_BUILDS[on], protect=protect))
    return closing(cpu_target(on, FAST, path, "large", protect=protect))


@pytest.mark.parametrize(
    ("on", "path"),
    [
        ("fast", "accel"),
        ("compact", "accel"),
        ("vexriscv", "accel"),
        ("cortex-m4", "software"),
        full("vexriscv", "software"),
        full("cortex-m4", "accel"),
        full("cortex-m3", "accel"),
        full("cortex-m3", "software"),
    ],
)
def test_each_operation_is_right_and_does_more_work(on, path):
    with target(on, path, protect=True) as protected, target(on, path, protect=False) as plain:
        for request in cases.random_requests(0):
            dear, cheap = protected.run(request), plain.run(request)
            assert dear.result == cases.expected(request)
            cost = "instructions" if on.startswith("cortex") and path == "software" else "cycles"
            assert getattr(dear, cost) > 1.5 * getattr(cheap, cost)


QUICK = [cases.exchange_mixed_order]


@pytest.mark.parametrize("family", [f if f in QUICK else full(f) for f in cases.BOUNDARIES])
def test_boundaries(family):
    with target("fast", "accel", protect=True) as core:
        for request in cases.requests_of(family):
            assert cases.result_on(core, request) == cases.expected(request), request.operands


@pytest.mark.parametrize("command", PROTECTED.values())
def test_time_depends_on_neither_the_key_nor_the_random_bytes(command):
    strings = [b"\x01" + bytes(31), b"\xfe" * 32, random.Random(0).randbytes(32)]
    base = {POINT: ref.ED25519.encode(ref.ED25519.base)}
    with closing(CoreModel(FAST)) as core:
        runs = [core.execute(command, dict.fromkeys(OPERANDS, each) | base) for each in strings]
    assert len({run.cycles for run in runs}) == 1


@pytest.mark.parametrize(
    ("request_", "faulty_run"),
    [(Exchange(bytes(32), b"\x09" + bytes(31)), 0), (Sign(bytes(32), b""), 2)],
)
def test_a_wrong_result_of_the_core_is_not_released(monkeypatch, request_, faulty_run):
    execute, runs = CoreModel.execute, []

    def spoilt(model, command, operands):
        runs.append(done := execute(model, command, operands))
        return (
            done._replace(result=ref.ED25519.encode(ref.ED25519.base))
            if len(runs) == faulty_run + 1
            else done
        )

    monkeypatch.setattr(CoreModel, "execute", spoilt)
    with target("fast", "accel", protect=True) as core, pytest.raises(ToolError):
        core.run(request_)


def test_a_refusal_is_repeated_too():
    with target("fast", "accel", True) as protected, target("fast", "accel", False) as plain:
        forgery = Verify(
            ref.ED25519.encode(ref.ED25519.base),
            b"",
            ref.ED25519.encode(ref.ED25519.base) + bytes(32),
        )
        assert protected.run(forgery).cycles == 2 * plain.run(forgery).cycles


def test_the_api_and_the_key_commands_reach_the_protected_commands(monkeypatch, tmp_path):
    execute, commands = CoreModel.execute, set()

    def watched(model, command, operands):
        commands.add(command)
        return execute(model, command, operands)

    monkeypatch.setattr(CoreModel, "execute", watched)
    with Device(protect=True) as device:
        device.public_key(PrivateKey.generate("x25519"))
    assert run_command(["keygen", "--protect", "-o", str(tmp_path / "key")]) == 0
    exchange = {Command.PROTECTED_EXCHANGE, Command.EXCHANGE_CONFIRM}
    assert commands == {*exchange, Command.PROTECTED_BASE_MULTIPLY}
