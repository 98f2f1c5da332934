"""The demo passes on agreement, and on nothing else."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from octacurve.cli.comparison import compare_paths, run_demo
from octacurve.protocol.requests import ExchangePublic, Sign, Verify
from octacurve.sim.cpu.vexriscv import VexRiscvTarget
from octacurve.spec.build import PLAIN_BUILDS, Build


class Faulty:
    """A target that spoils its answers to one kind of request."""

    def __init__(self, target, kind):
        self.target, self.kind = target, kind

    def run(self, request):
        answer = self.target.run(request)
        if not isinstance(request, self.kind):
            return answer
        if isinstance(answer.result, bool):
            return replace(answer, result=not answer.result)
        return replace(answer, result=answer.result[:-1] + bytes([answer.result[-1] ^ 1]))


@pytest.mark.parametrize(
    ("build", "with_hash"),
    [
        ("fast", False),
        pytest.param("fast", True, marks=pytest.mark.full),
        pytest.param("compact", False, marks=pytest.mark.full),
        pytest.param("turbo", False, marks=pytest.mark.full),
    ],
)
def test_demo_prints_a_speed_up_for_each_step(build, with_hash, capsys):
    assert run_demo("vexriscv", Build.named(build, with_hash=with_hash)) == 0
    rows = re.findall(r"([\d,]+) +([\d,]+) +([\d.]+)x\n", capsys.readouterr().out)
    assert len(rows) == 5
    for row in rows:
        software, accelerator, speed_up = (float(figure.replace(",", "")) for figure in row)
        assert speed_up == pytest.approx(software / accelerator, abs=0.06)
        assert speed_up > 3


@pytest.mark.parametrize(
    ("first_spoils", "second_spoils", "step"),
    [
        (ExchangePublic, (), "X25519 public key"),
        ((), Verify, "Ed25519 verification"),
        (Sign, Sign, "Ed25519 signing"),  # only OpenSSL can tell
    ],
)
def test_mismatch_fails_loudly(first_spoils, second_spoils, step, capsys):
    with closing(VexRiscvTarget(PLAIN_BUILDS["fast"], "accel")) as target:
        status = compare_paths(Faulty(target, first_spoils), Faulty(target, second_spoils))
    printed = capsys.readouterr()
    assert status == 1
    assert f"MISMATCH in {step}" in printed.err
    assert not printed.out
