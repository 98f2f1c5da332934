"""`octacurve generate --hash`."""

import re

import pytest
from builds import HASH_COMMANDS, HASH_REGISTERS
from cmsis_svd import SVDParser

from octacurve.cli.main import run_command
from octacurve.errors import ToolError
from octacurve.spec.regmap import Feature, Outcome
from octacurve.tools.toolchain import run_program, run_tool

SOURCES = ("octacurve_tb.v", "octacurve.v")
VECTORS = 10


def generate(folder, options):
    assert run_command(["generate", "--hash", *options.split(), "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("hash"), "--profile compact")


def test_the_bench_hashes_and_would_notice_a_wrong_digest(folder, tmp_path):
    def run_quickly(bench):
        run_tool("iverilog", "-g2001", "-o", "bench", bench, folder / "octacurve.v", cwd=tmp_path)
        return run_tool("vvp", "bench", "+quick", cwd=tmp_path)

    bench = folder / "octacurve_tb.v"
    assert re.search("SHA-512: right.*\nPASS", run_quickly(bench))
    (tmp_path / "other.v").write_text(bench.read_text().replace("BYTE, 'h63", "BYTE, 'h64"))
    with pytest.raises(ToolError, match="FAIL: a word of the digest"):
        run_quickly("other.v")


def test_the_templates_tie_the_side_ports_inputs_low(folder):
    inputs = ["valid", "data", "slot", "signs", "lock", "guard"]
    verilog, vhdl = ((folder / f"octacurve.{suffix}").read_text() for suffix in ("veo", "vho"))
    assert re.findall(r"octacurve_key_(\w+) = 0;", verilog) == inputs
    assert re.findall(r"octacurve_key_(\w+) <= (?:\(others => )?'0'", vhdl) == inputs
    assert set(re.findall(r"\.key_(\w+)\(", verilog)) == {*inputs, "ready", "refused"}
    assert "tie their inputs low" in (folder / "octacurve.md").read_text()


def test_the_svd_and_the_register_page_have_the_options_registers_and_codes(folder):
    device = SVDParser.for_xml_file(folder / "octacurve.svd").get_device(xml_validation=True)
    registers = {each.address_offset: each for each in device.get_peripherals()[0].get_registers()}
    page = (folder / "octacurve_registers.md").read_text()
    for register in HASH_REGISTERS:
        assert registers[register.offset].name.startswith(register.name.upper())
        assert f"(#{register.name}) †" in page
    fields = [field for register in registers.values() for field in register.get_fields()]
    sets = [each for field in fields for each in field.enumerated_values or ()]
    codes = {(code.name, code.value) for each in sets for code in each.enumerated_values}
    for code in (*HASH_COMMANDS, *(each for each in Outcome if each.feature is Feature.HASH)):
        assert (code.name, code.value) in codes
        assert f"| {code.value} | `{code.name}` † |" in page


@pytest.mark.full
@pytest.mark.parametrize(
    "options", ["", "--digits 2 --bus apb", "--profile compact --bus axi4-lite --core-clock"]
)
def test_the_whole_bench_passes_from_a_random_state(tmp_path, options):
    generate(tmp_path, options)
    run_tool("verilator", "--binary", "--top-module", "octacurve_tb", *SOURCES, cwd=tmp_path)
    report = run_program(tmp_path / "obj_dir" / "Voctacurve_tb", "+verilator+rand+reset+2")
    assert (report.count(": right"), report.count("PASS")) == (VECTORS, 1)
