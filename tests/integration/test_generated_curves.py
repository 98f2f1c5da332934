"""`octacurve generate --curve`."""

import re

import pytest
from cmsis_svd import SVDParser

from octacurve.cli.main import run_command
from octacurve.tools.toolchain import run_program, run_tool


def generate(folder, curve, *options):
    assert run_command(["generate", "--curve", curve, *options, "-o", str(folder)]) == 0


def registers_in_svd(folder):
    device = SVDParser.for_xml_file(folder / "octacurve.svd").get_device(xml_validation=True)
    return {register.name: register for register in device.get_peripherals()[0].get_registers()}


def test_a_mote_folder_has_its_own_registers_a_warning_and_a_bench(tmp_path):
    generate(tmp_path, "mote159", "--profile", "compact")
    registers = registers_in_svd(tmp_path)
    assert ("RESULT[4]" in registers, "RESULT[5]" in registers) == (True, False)
    commands = registers["COMMAND"].get_fields()[0].enumerated_values[0].enumerated_values
    names = "EXCHANGE WIPE PROTECTED_EXCHANGE EXCHANGE_PUBLIC PROTECTED_EXCHANGE_PUBLIC"
    assert [each.name for each in commands] == [*names.split(), "EXCHANGE_CONFIRM"]
    page = (tmp_path / "octacurve_registers.md").read_text()
    assert "[`result`](#result) | 5 |" in page
    assert "| 4 | `VERIFY` |" not in page
    assert "BAD_POINT" not in page + (tmp_path / "octacurve.svd").read_text()
    assert "not interoperable with X25519" in (tmp_path / "octacurve.md").read_text()
    assert run_tool("iverilog", "-g2001", "octacurve_tb.v", "octacurve.v", cwd=tmp_path) == ""


@pytest.mark.parametrize(("curve", "most"), [("448", 6), ("mote159", 5), ("mote191", 6)])
def test_too_many_digits_for_a_curve_are_refused_with_the_limit(tmp_path, capsys, curve, most):
    options = ["--curve", curve, "--digits", str(most + 1), "-o", str(tmp_path / "out")]
    assert run_command(["generate", *options]) == 2
    assert capsys.readouterr().err == f"octacurve: the curve {curve} takes 1 to {most} digits\n"
    assert not any(tmp_path.iterdir())


@pytest.mark.full
@pytest.mark.parametrize(("curve", "call"), [("448", "octa_ed448_sign"), ("mote191", "octa_mote")])
def test_the_sources_that_the_guide_names_link(tmp_path, curve, call):
    generate(tmp_path, curve, "--profile", "compact")
    advice = (tmp_path / "octacurve.md").read_text().split("Compile ")[1].split(" To compute")[0]
    sources = [file for each in re.findall(r"`(\S+\.c)`", advice) for file in tmp_path.glob(each)]
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")
    for macros in ([], re.findall(r"`(-D\w+)`", advice)):
        flags = [*macros, "-Idriver/include", f"-Wl,--require-defined={call}"]
        run_tool("gcc", *flags, "main.c", *sources, cwd=tmp_path)


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "options", "vectors"),
    [("448", "--digits 1 --bus apb --core-clock", 4), ("mote223", "--bus axi4-lite", 2)],
)
def test_the_bench_passes_from_a_random_state(tmp_path, curve, options, vectors):
    generate(tmp_path, curve, *options.split())
    sources = ["--top-module", "octacurve_tb", "octacurve.v", "octacurve_tb.v"]
    run_tool("verilator", "--binary", *sources, cwd=tmp_path)
    report = run_program(tmp_path / "obj_dir" / "Voctacurve_tb", "+verilator+rand+reset+2")
    assert (report.count(": right"), report.count("PASS")) == (vectors, 1)
    assert ("RESULT[14]" in registers_in_svd(tmp_path)) == (curve == "448")
