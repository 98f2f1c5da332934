"""`add_octacurve` in stock LiteX SoCs, judged by the files that LiteX writes."""

import json
import re
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
from builds import HASH_REGISTERS
from litex.build.altera import AlteraPlatform
from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.lattice import LatticeECP5Platform
from litex.build.xilinx import Xilinx7SeriesPlatform
from litex.soc.doc import generate_docs
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain

from octacurve import UserError
from octacurve.rtl.control.crossing import crossing_constraints
from octacurve.soc import add_octacurve
from octacurve.spec.build import Build
from octacurve.tools.toolchain import run_tool

INSTANCES = ("octacurve", "twin")
WORDS = {
    f"{register.name}{index if register.words > 1 else ''}": (register, register.offset + 4 * index)
    for register in Build().registers
    for index in range(register.words)
}


def ecp5(toolchain="trellis"):
    return LatticeECP5Platform("LFE5U-25F-6BG256C", [("clk", 0, Pins("P6"))], toolchain=toolchain)


def vivado():
    return Xilinx7SeriesPlatform("xc7a35t-csg324-1", [("clk", 0, Pins("E3"))], toolchain="vivado")


def quartus():
    return AlteraPlatform("EP4CE22F17C6", [("clk", 0, Pins("R8"))])


def stock_soc(platform=None, **options):
    platform = platform or ecp5()
    defaults = {"cpu_variant": "minimal", "integrated_rom_size": 0x1000, "uart_name": "stub"}
    soc = SoCCore(platform, 25e6, **(defaults | options))
    soc.crg = CRG(platform.request("clk"))
    return soc


def build(soc, folder, **options):
    builder = Builder(soc, folder, compile_software=False, csr_svd=folder / "csr.svd", **options)
    builder.build(build_name="top", run=False)


@pytest.fixture(scope="module", params=["big", "little"])
def built(request, tmp_path_factory):
    """A SoC with two cores of one profile, and its build folder."""
    soc = stock_soc(csr_ordering=request.param)
    for name in INSTANCES:
        add_octacurve(soc, name, profile="compact")
    folder = tmp_path_factory.mktemp(request.param)
    build(soc, folder)
    return soc, folder


@pytest.mark.parametrize("name", INSTANCES)
def test_json_has_every_word_at_its_offset(built, name):
    exported = json.loads((built[1] / "csr.json").read_text())
    for word, (register, offset) in WORDS.items():
        assert exported["csr_registers"][f"{name}_{word}"] == {
            "addr": exported["csr_bases"][name] + offset,
            "size": 1,
            "type": "ro" if register.access == "read" else "rw",
        }


def test_header_has_accessors_and_fields(built):
    header = (built[1] / "software/include/generated/csr.h").read_text()
    for word, (register, _) in WORDS.items():
        assert f"octacurve_{word}_read(" in header
        assert (f"octacurve_{word}_write(" in header) == (register.access != "read")
        for field in register.fields:
            assert f"CSR_OCTACURVE_{word}_{field.name}_OFFSET {field.offset}\n".upper() in header


def test_svd_describes_every_word(built):
    peripheral = ElementTree.parse(built[1] / "csr.svd").find(".//peripheral[name='OCTACURVE']")
    for word, (register, offset) in WORDS.items():
        entry = peripheral.find(f".//register[name='{word.upper()}']")
        assert int(entry.findtext("addressOffset"), 16) == offset
        assert register.description in " ".join(entry.findtext("description").split())
        for field in register.fields:
            text = entry.findtext(f".//field[name='{field.name}']/description")
            assert " ".join(text.split()) == field.description


def test_litex_manual_lists_the_commands(built, tmp_path):
    generate_docs(built[0], str(tmp_path), quiet=True)
    assert "clamped as in RFC 7748" in (tmp_path / "octacurve.rst").read_text()


def test_each_core_has_its_own_interrupt(built):
    constants = json.loads((built[1] / "csr.json").read_text())["constants"]
    assert constants["octacurve_interrupt"] != constants["twin_interrupt"]


def test_two_cores_elaborate_together(built):
    sources = [source for source, *_ in built[0].platform.sources]
    report = run_tool("verilator", "--lint-only", "-Wno-fatal", "--top-module", "top", *sources)
    assert not re.search("MODDUP|PINMISSING|PINNOTFOUND", report)


def test_soc_without_a_cpu_gets_the_registers_and_no_interrupt(tmp_path):
    soc = stock_soc(cpu_type=None, cpu_variant=None)
    add_octacurve(soc, profile="compact")
    build(soc, tmp_path)
    exported = json.loads((tmp_path / "csr.json").read_text())
    assert "octacurve_status" in exported["csr_registers"]
    assert "octacurve_interrupt" not in exported["constants"]


def test_svd_has_the_reset_values(built):
    peripheral = ElementTree.parse(built[1] / "csr.svd").find(".//peripheral[name='OCTACURVE']")
    values = {
        each.findtext("name"): int(each.findtext("resetValue"), 0)
        for each in peripheral.iter("register")
    }
    assert [values[name] for name in ("ID", "CAPABILITIES", "STATUS")] == [0x4F435441, 0x0101, 1]


@pytest.mark.parametrize(
    ("platform", "options", "family"),
    [
        (ecp5, {}, "ecp5"),
        (ecp5, {"family": "generic"}, "generic"),
        (lambda: ecp5("diamond"), {}, "generic"),
        (vivado, {}, "generic"),
    ],
)
def test_the_family_follows_the_platform(tmp_path, platform, options, family):
    soc = stock_soc(platform(), cpu_type=None, cpu_variant=None)
    add_octacurve(soc, **options)
    with patch("octacurve.soc.files.generate_verilog", return_value="") as generate:
        build(soc, tmp_path)
    assert generate.call_args.args[0].family == family


@pytest.mark.parametrize(
    ("platform", "file", "vivados"),
    [
        (vivado, "top.tcl", True),
        (quartus, "top.sdc", False),
        (ecp5, "octacurve_core_crossing.sdc", False),
    ],
)
def test_the_toolchain_gets_the_constraints_of_the_crossing(tmp_path, platform, file, vivados):
    soc = stock_soc(platform(), cpu_type=None, cpu_variant=None)
    soc.cd_quick = ClockDomain()
    add_octacurve(soc, clock_domain="quick")
    with patch("octacurve.soc.files.generate_verilog", return_value=""):
        build(soc, tmp_path)
    lines = (tmp_path / "gateware" / file).read_text().splitlines()
    assert set(crossing_constraints("40.000", vivado=vivados)) <= set(lines)


def test_core_and_driver_go_to_the_builders_own_folders(tmp_path):
    soc = stock_soc()
    add_octacurve(soc, profile="compact")
    build(soc, tmp_path, gateware_dir=tmp_path / "hdl", software_dir=tmp_path / "c")
    assert (tmp_path / "hdl/octacurve_core.v").exists()
    assert (tmp_path / "c/octacurve/litex.mk").exists()
    assert (tmp_path / "c/octacurve/include/octacurve.h").exists()


def test_a_core_that_was_edited_is_kept(tmp_path):
    def build_with(verilog):
        soc = stock_soc(cpu_type=None, cpu_variant=None)
        add_octacurve(soc)
        with patch("octacurve.soc.files.generate_verilog", return_value=verilog):
            build(soc, tmp_path)

    core = tmp_path / "gateware/octacurve_core.v"
    for verilog in ("// Octacurve, the first", "// Octacurve, the second"):
        build_with(verilog)
        assert core.read_text() == verilog
    core.write_text("// Octacurve, the edited")
    with pytest.raises(UserError, match=r"octacurve_core\.v, which you"):
        build_with("// Octacurve, the third")
    assert core.read_text().endswith("edited")


def test_a_core_for_another_curve_has_operands_of_its_length(tmp_path):
    soc = stock_soc()
    add_octacurve(soc, digits=2, curve="mote159")
    build(soc, tmp_path)
    registers = json.loads((tmp_path / "csr.json").read_text())["csr_registers"]
    assert ("octacurve_scalar4" in registers, "octacurve_scalar5" in registers) == (True, False)
    assert registers["octacurve_point0"]["addr"] - registers["octacurve_id"]["addr"] == 0x140
    assert "digits2-mote159" in (tmp_path / "gateware/octacurve_core.v").read_text()


def test_the_hash_option_adds_its_registers_and_a_side_port_that_is_low_unless_driven(tmp_path):
    soc = stock_soc()
    add_octacurve(soc, profile="compact", with_hash=True)
    soc.comb += soc.octacurve.key_port.slot.eq(2)
    build(soc, tmp_path)
    registers = json.loads((tmp_path / "csr.json").read_text())["csr_registers"]
    for register in HASH_REGISTERS:
        first = f"octacurve_{register.name}{'0' * (register.words > 1)}"
        assert registers[first]["addr"] - registers["octacurve_id"]["addr"] == register.offset
    top = (tmp_path / "gateware/top.v").read_text()
    nets = dict(re.findall(r"\.key_(\w+)\s*\((\w+)\)", top))
    assert set(nets) == {"valid", "ready", "data", "slot", "signs", "lock", "guard", "refused"}
    assert f"assign {nets['slot']} = 2'd2;" in top
    for pin in ("valid", "data", "signs", "lock", "guard"):
        assert re.search(rf"{nets[pin]} = \d+'d0;", top)


@pytest.mark.parametrize(
    ("soc_options", "core_options", "advice"),
    [
        ({"csr_data_width": 8}, {}, "csr_data_width=32"),
        ({"csr_paging": 0x400}, {}, "csr_paging=0x800"),
        ({}, {"profile": "huge"}, "choose from fast, compact"),
        ({}, {"curve": 448}, "choose from 25519, 448"),
        ({}, {"curve": "448", "with_hash": True}, "for the 25519 core"),
        ({}, {"family": "nexus"}, "choose from generic, ecp5"),
        ({}, {"engines": 2}, "need the bus axi4-stream"),
        ({}, {"bus": "apb"}, "choose from csr, axi4-stream"),
        ({}, {"name": "uart"}, "another name"),
    ],
)
def test_refusal_says_what_would_work(soc_options, core_options, advice):
    with pytest.raises(ValueError, match=advice):
        add_octacurve(stock_soc(**soc_options), **core_options)
