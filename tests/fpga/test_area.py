import pytest
from builds import SERIAL_PROFILES, builds

from octacurve.fpga.area import ECP5, SERIES_7
from octacurve.spec.build import PROFILES
from scripts.cores.measure import area

each_family = pytest.mark.parametrize("family", [ECP5, SERIES_7], ids=lambda family: family.name)


@each_family
@pytest.mark.parametrize("build", builds(PROFILES, quick=SERIAL_PROFILES))
def test_the_core_takes_no_dsp_block(build, family):
    assert area(build, family)["dsps"] == 0


@each_family
def test_a_product_does_take_one(family, tmp_path):
    file = tmp_path / "top.v"
    file.write_text("module top(input [15:0] a, b, output [31:0] p); assign p = a * b; endmodule")
    assert family.area(family.synthesise(file, "top").cells().values()).dsps == 1


def test_an_unknown_cell_is_not_counted_as_free():
    with pytest.raises(ValueError, match="cell EHXPLLL is not known"):
        ECP5.area(["LUT4", "EHXPLLL"])
