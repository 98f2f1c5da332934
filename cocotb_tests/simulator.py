"""Builds a model for cocotb, cached by content, and runs a bench on it."""

from cocotb_tools import config
from cocotb_tools.runner import get_results, get_runner

from octacurve.rtl.verilog import generate_verilog, generator_key
from octacurve.tools.cache import cached
from octacurve.tools.verilator import verilate

SEED = 25519


def build_model(top, generate, key=(), optimisation="-O2"):
    """`generate` returns the Verilog of `top`, which depends on only the RTL and `key`."""
    folder = cached(
        f"{top}-verilog",
        [*generator_key(), *key],
        lambda folder: (folder / "top.v").write_text(generate()),
        f"Generating {top}",
    )
    libraries = config.libs_dir
    flags = [
        *("--vpi", "--public-depth", "1", "--prefix", "Vtop", "--timescale", "1ps/1ps"),
        *("-LDFLAGS", f"-Wl,-rpath,{libraries} -L{libraries} -lcocotbvpi_verilator"),
    ]
    main = config.share_dir / "lib" / "verilator" / "verilator.cpp"
    return verilate(top, top, [folder / "top.v", main], flags, optimisation=optimisation)


def core_model(build, bus="wishbone", core_clock=False):
    family = f"_{build.family}" * (build.family != "generic")
    top = f"bench_{build.label}_{bus}{family}{'_two_clocks' * core_clock}".replace("-", "_")
    return build_model(
        top, lambda: generate_verilog(build.but(bus=bus, core_clock=core_clock), top)
    )


def run_bench(model, bench, folder, **settings):
    """Run every test of `bench`, a module or several. `settings` become environment variables."""
    results = get_runner("verilator").test(
        test_module=bench,
        hdl_toplevel=model.name,
        hdl_toplevel_lang="verilog",
        build_dir=model.parent,
        test_dir=folder,
        seed=SEED,
        extra_env={name.upper(): str(value) for name, value in settings.items()},
    )
    tests, failures = get_results(results)
    assert tests > 0
    assert failures == 0
