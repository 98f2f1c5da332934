from contextlib import suppress

import pytest
from amaranth.back import rtlil
from builds import SERIAL_PROFILES

from octacurve import Device, PrivateKey, UserError
from octacurve.cli.main import run_command
from octacurve.rtl import Octacurve
from octacurve.rtl.verilog import generate_verilog
from octacurve.spec.build import DIGITS, PROFILES, Build, profile_for_digits
from scripts.cores.measure import cycles


@pytest.mark.parametrize("name", SERIAL_PROFILES)
def test_a_named_profile_is_the_point_for_its_digits(name):
    assert profile_for_digits(PROFILES[name].digits) == PROFILES[name]


@pytest.mark.parametrize(
    "command", ["demo", "batch", "run", "build", "keygen", "pubkey", "sign", "verify", "derive"]
)
def test_digits_go_wherever_a_profile_does(command, capsys):
    with suppress(SystemExit):
        run_command([command, "--help"])
    text = capsys.readouterr().out
    assert ("--profile" in text, "--digits" in text) == (True, True)


@pytest.mark.parametrize("digits", DIGITS)
def test_every_point_has_a_plan(digits):
    assert Build(profile_for_digits(digits)).plan.digits == digits


def test_generate_writes_the_chosen_point(tmp_path):
    assert run_command(["generate", "--digits", "2", "-o", str(tmp_path)]) == 0
    assert (tmp_path / "octacurve.v").read_text() == generate_verilog(Build(profile_for_digits(2)))


def test_the_component_takes_digits():
    assert rtlil.convert(Octacurve(digits=1)) == rtlil.convert(Octacurve("compact"))


def test_a_device_takes_digits():
    key = PrivateKey.generate("ed25519")
    with Device(digits=1) as compact, Device() as fast:
        assert compact.public_key(key) == fast.public_key(key)
    with pytest.raises(UserError, match="digits a clock, not 9"):
        Device(digits=9)


@pytest.mark.parametrize("digits", [DIGITS.start - 1, DIGITS.stop])
def test_other_numbers_of_digits_are_refused(digits, tmp_path, capsys):
    with pytest.raises(ValueError, match=f"digits a clock, not {digits}"):
        profile_for_digits(digits)
    assert run_command(["generate", "--digits", str(digits), "-o", str(tmp_path)]) == 2
    assert "choose from" in capsys.readouterr().err


@pytest.mark.full
@pytest.mark.parametrize("digits", DIGITS)
def test_every_point_gives_the_right_answers(digits):
    cycles(Build(profile_for_digits(digits)))  # which raises at a wrong one
