"""The top module for a GW1NS-4C: the core on the AHB port of the chip's own Cortex-M3.

The processor has a UART and GPIO, but no memory. Its program is in the chip's user flash, and its
RAM is block RAM; the fabric joins both to it.
"""

from amaranth.hdl import Cat, ClockDomain, ClockSignal, Const, Instance, Module, Signal, Value
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Out
from amaranth.utils import exact_log2

from octacurve.rtl.signer.slots import KeyPort
from octacurve.rtl.verilog import to_verilog
from octacurve.spec.regmap import BYTE_ADDRESS_BITS

from .demo import TOP

FLASH_BYTES, RAM_BYTES = 32 * 1024, 8 * 1024

_Ports = dict[str, Value]
# The processor's other inputs, by their widths. Its resets are not wired: it takes the chip's.
_TIED_LOW = {
    1: "PORESETN SYSRESETN RTCSRCCLK UART1RXDI TARGFLASH0HRESP TARGFLASH0EXRESP TARGEXP0EXRESP"
    " INITEXP0HSEL INITEXP0HWRITE INITEXP0EXREQ INITEXP0HMASTLOCK INITEXP0HAUSER"
    " APBTARGEXP2PREADY APBTARGEXP2PSLVERR DAPSWDITMS FLASHERR FLASHINT",
    2: "INITEXP0HTRANS INITEXP0MEMATTR",
    3: "TARGFLASH0HRUSER TARGEXP0HRUSER INITEXP0HSIZE INITEXP0HBURST",
    4: "INITEXP0HPROT INITEXP0HMASTER INITEXP0HWUSER",
    32: "INITEXP0HADDR INITEXP0HWDATA APBTARGEXP2PRDATA",
}


def generate_top(*, with_hash: bool = False) -> str:
    """Return the Verilog of `TOP`, which needs the AHB-Lite core as module `octacurve`.

    Its ports are `clk`, `reset_n`, `serial_tx` and `serial_rx`. The core's interrupt goes to GPIO
    0, since the open tools only guess at the wires of the processor's own interrupt inputs.
    """
    m = Module()
    m.domains.sync = sync = ClockDomain()
    reset_n, tx, rx = (Signal(name=name) for name in ("reset_n", "serial_tx", "serial_rx"))
    is_running = Signal()
    m.d.comb += sync.rst.eq(~is_running)
    m.submodules.global_reset = Instance("GSR", i_GSRI=reset_n)
    m.submodules.cpu = Instance(
        "EMCU",
        i_FCLK=sync.clk,
        o_MTXHRESETN=is_running,
        o_UART0TXDO=tx,
        i_UART0RXDI=rx,
        **_add_flash(m),
        **_add_ram(m),
        **_add_core(m, is_running, with_hash=with_hash),
        **{f"i_{name}": Const(0, n) for n, names in _TIED_LOW.items() for name in names.split()},
    )
    return to_verilog(m, TOP, [sync.clk, reset_n, tx, rx])


def _add_flash(m: Module) -> _Ports:
    """A read takes a cycle for the address, one for the pulse that senses, and one for the word."""
    selected, transfer, address, word = Signal(), Signal(2), Signal(29), Signal(32)
    held, addressed, sensing = Signal(exact_log2(FLASH_BYTES // 4)), Signal(), Signal()
    is_ready = ~(addressed | sensing)
    m.d.sync += [addressed.eq(selected & transfer[1] & is_ready), sensing.eq(addressed)]
    with m.If(is_ready):
        m.d.sync += held.eq(address[2:])
    m.submodules.flash = Instance(
        "FLASH256K",
        i_XADR=held[6:],
        i_YADR=held[:6],
        i_SE=sensing,
        o_DOUT=word,
        i_DIN=Const(0, 32),
        **{f"i_{pin}": Const(1) for pin in ("XE", "YE")},
        **{f"i_{pin}": Const(0) for pin in ("PROG", "ERASE", "NVSTR")},
    )
    return {
        "o_TARGFLASH0HSEL": selected,
        "o_TARGFLASH0HTRANS": transfer,
        "o_TARGFLASH0HADDR": address,
        "i_TARGFLASH0HRDATA": word,
        "i_TARGFLASH0HREADYOUT": is_ready,
    }


def _add_ram(m: Module) -> _Ports:
    selected, strobes, address, word = Signal(), Signal(4), Signal(13), Signal(32)
    octets = []
    for lane, strobe in enumerate(strobes):
        m.submodules[f"ram{lane}"] = ram = Memory(
            shape=8, depth=RAM_BYTES // 4, init=[], attrs={"no_rw_check": 1}
        )
        write, read = ram.write_port(), ram.read_port()
        m.d.comb += [write.addr.eq(address), write.data.eq(word.word_select(lane, 8))]
        m.d.comb += [write.en.eq(selected & strobe), read.en.eq(selected & ~strobe)]
        m.d.comb += read.addr.eq(address)
        octets.append(read.data)
    return {
        "o_SRAM0CS": selected,
        "o_SRAM0WREN": strobes,
        "o_SRAM0ADDR": address,
        "o_SRAM0WDATA": word,
        "i_SRAM0RDATA": Cat(octets),
    }


def _add_core(m: Module, is_running: Value, *, with_hash: bool) -> _Ports:
    """The core is the port's only subordinate, so its own HREADYOUT is the bus's HREADY."""
    irq, address = Signal(), Signal(32)
    inputs = {"hsel": 1, "htrans": 2, "hsize": 3, "hwrite": 1, "hwdata": 32}
    outputs = {"hreadyout": 1, "hresp": 1, "hrdata": 32}
    bus = {name: Signal(width, name=name) for name, width in (inputs | outputs).items()}
    side_port = KeyPort.create()
    m.submodules.core = Instance(
        "octacurve",
        *(("i" if name in inputs else "o", f"s_ahb_{name}", bus[name]) for name in bus),
        *(
            ("i", f"key_{name}", Const(0, len(getattr(side_port, name))))
            for name, member in KeyPort.members.items()
            if with_hash and member.flow == Out
        ),
        i_s_ahb_haddr=address[:BYTE_ADDRESS_BITS],
        i_s_ahb_hready=bus["hreadyout"],
        i_clk=ClockSignal(),
        i_hresetn=is_running,
        o_irq=irq,
    )
    return {
        "o_TARGEXP0HADDR": address,
        "i_IOEXPINPUTI": Cat(irq, Const(0, 15)),
        **{f"{'o' if name in inputs else 'i'}_TARGEXP0{name.upper()}": bus[name] for name in bus},
    }
