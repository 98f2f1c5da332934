"""`octacurve run`."""

import pytest

from octacurve.cli import run_command
from octacurve.rtl.curves import CURVES

PROGRAM = """
#include "platform.h"
#include "answer.h"

int main(void)
{
    int unused;
    platform_write(WORD, sizeof WORD - 1);
    return ANSWER;
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.c").write_text("int main(void) { return 0; }")
    return tmp_path


def test_output_status_and_warnings_follow_an_edit_to_any_included_file(folder, capfd):
    (folder / "main.c").write_text(PROGRAM)
    (folder / "headers").mkdir()
    (folder / "headers/answer.h").write_text('#include "../answer.inc"')
    for answer in (5, 6):
        (folder / "answer.inc").write_text(f"#define ANSWER {answer}")
        assert run_command(["run", "-I", "headers", '-DWORD="hi"', "main.c"]) == answer
        printed = capfd.readouterr()
        assert printed.out == "hi"
        assert "unused variable" in printed.err


@pytest.mark.full
def test_the_core_has_the_curve_that_is_asked_for(folder):
    (folder / "main.c").write_text("""
        #include "octacurve.h"
        #include "platform.h"
        int main(void)
        {
            const octa_config config = {.base = platform_core_address()};
            octa_device device;
            return octa_init_accelerator(&device, &config) ? 0 : (int)octa_core_curve(&device);
        }
    """)
    assert run_command(["run", "main.c", "--curve", "mote159"]) == CURVES["mote159"].code


def test_compiler_error_is_shown(folder, capfd):
    (folder / "bad.c").write_text("int main(void) { return nothing; }")
    assert run_command(["run", "bad.c"]) == 2
    assert "bad.c:1:25: error" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.c", "no file absent.c"),
        ("app.bin", "neither a .c nor a .S"),
        ("empty.c -o empty.c", "would overwrite empty.c"),
        ("empty.c -D=", "not empty"),
        ("empty.c --load-address 0x10010000", "needs -o"),
        ("empty.c --load-address high -o image", "invalid address"),
        ("empty.c --load-address 0x10010002 -o image", "multiple of 4"),
        ("empty.c --load-address 0x10020000 -o image", "below 0x10020000"),
        ("empty.c --load-address 0 -o image", "above 0x10000000"),
    ],
)
def test_refusal_names_the_cause(capfd, arguments, cause):
    assert run_command(["run", *arguments.split()]) == 2
    assert cause in capfd.readouterr().err.splitlines()[-1]
