"""The C library, built for the host and called from Python through c_server.c."""

import ctypes
import random
import re
import struct
import subprocess
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

from octacurve.firmware.generate.headers import write_headers
from octacurve.firmware.generate.library import FIRMWARE, INCLUDE_DIRS, library_sources
from octacurve.protocol import requests as target
from octacurve.spec import curves
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.toolsets import LLVM

COUNTING_SOURCE = Path(__file__).with_name("counting_source.c")
SERVER = (*map(Path(__file__).with_name, ("c_server.c", "arithmetic_spy.c")), COUNTING_SOURCE)
SANITIZED = ("-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror")
WIPE_POLLS = 50  # each one is a round trip to Python
HOOKS = ("read", "write", "lock", "unlock", "wait", "try_lock")
NULL = 0

# What a compiled library depends on.
LIBRARY_KEY = (
    *(FIRMWARE / folder for folder in ("src", "include", "generate", "runtime")),
    Path(curves.__file__).parent,
    LLVM.identity,
)


def _enum(name):
    header = (INCLUDE_DIRS[0] / "octacurve.h").read_text()
    body = re.search(rf"enum {name} {{(.*?)}}", header, re.DOTALL)[1]
    return IntEnum(name, {key: int(n) for key, n in re.findall(r"OCTA_(\w+) = (-?\d+)", body)})


Status = _enum("octa_status")
Variant = _enum("octa_variant")


def calls_of(scheme):
    """The mote curves share one set of calls."""
    return "mote" if scheme.startswith("mote") else scheme


def include_flags(folder):
    write_headers(folder)
    return [f"-I{include}" for include in (*INCLUDE_DIRS, folder)]


@cache
def _server(flags):
    def build(folder):
        options = [*flags, f"-DOCTA_WIPE_POLLS={WIPE_POLLS}U", *include_flags(folder)]
        sources = [*SERVER, *library_sources()]
        # Lazy binding would save registers on the stack under test.
        linking = ["-rdynamic", "-Wl,-z,now", "-ldl", "-o", folder / "server"]
        run_tool("clang", "-std=c99", *options, *sources, *linking)

    key = [*flags, Path(__file__), *SERVER, *LIBRARY_KEY]
    return cached("host-library", key, build, "Compiling the library for the host") / "server"


@dataclass(frozen=True)
class Block:
    """Memory in the server."""

    library: "Library"
    address: int
    size: int

    def read(self):
        return bytes.fromhex(self.library.ask("get", self.address, self.size))

    def write(self, content):
        self.library.ask("put", self.address, len(content), content.hex())
        return self

    def part(self, start, size):
        return Block(self.library, self.address + start, size)

    def is_zero(self):
        return not any(self.read())


class Library:
    """Arguments are integers, blocks, or bytes, which go into a block of exactly their size."""

    POINTER = "Q"  # or a size, for `struct`

    def __init__(self, flags=SANITIZED, server=None):
        self.core = None  # serves the hooks, and arithmetic_spy.c
        self.source = random.Random(0).randbytes  # gives a size's bytes, or None to fail
        self.message = None  # the same for an octa_reader, with the offset first
        self._process = subprocess.Popen(
            [server or _server(flags)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.__exit__(*exception)

    def ask(self, *words):
        while True:
            print(*words, file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
            assert line, "the C code crashed: see its standard error"
            kind, _, rest = line.partition(" ")
            if kind == "=":
                return rest.strip()
            counts = {"read": 1, "write": 2, "random": 2}
            counts |= dict.fromkeys(("message", "before_loop", "after_loop"), 3)
            own = {"random": self._draw, "message": self._read}
            hook = own.get(kind) or getattr(self.core, kind)
            words = ("return", hook(*map(int, rest.split()[: counts.get(kind, 0)])) or 0)

    def _read(self, address, offset, size):
        content = self.message(offset, size)
        return int(content is not None and bool(Block(self, address, size).write(content)))

    def _draw(self, address, size):
        content = self.source(size)
        # A source that fails may have written bytes that look sound.
        written = random.Random(address).randbytes(size) if content is None else content
        Block(self, address, size).write(written)
        return int(content is not None)

    def new(self, what):
        """Return a block with these bytes, or of this size or C type and full of rubbish."""
        if isinstance(what, bytes):
            return self.new(len(what)).write(what)
        size = self.raw(f"size_of_{what}") if isinstance(what, str) else what
        return Block(self, int(self.ask("new", size)), size)

    def _call(self, verb, name, arguments):
        placed = [self.new(each) if isinstance(each, bytes) else each for each in arguments]
        numbers = [each.address if isinstance(each, Block) else each % 2**64 for each in placed]
        return self.ask(verb, name, len(numbers), *numbers)

    def raw(self, name, *arguments):
        return int(self._call("call", name, arguments))

    def call(self, name, *arguments):
        return Status(ctypes.c_int(self.raw(f"octa_{name}", *arguments)).value)

    def test(self, name, *arguments):
        return bool(self.raw(f"octa_{name}", *arguments) & 0xFF)

    def residue(self, name, *arguments):
        return bytes.fromhex(self._call("residue", f"octa_{name}", arguments))

    def config(self, base=0, hooks=HOOKS, max_polls=0, interrupt=False):
        mask = sum(1 << HOOKS.index(hook) for hook in hooks)
        return self.raw("configure", base, mask, max_polls, int(interrupt))

    def options(self, variant, context=b"", hedge=None):
        members = variant, self.new(context).address, len(context), hedge.address if hedge else NULL
        return self.new(struct.pack(f"i3{self.POINTER}", *members))

    def hedge(self):
        """Its bytes come from `source`."""
        hedge = self.new("hedge")
        assert self.raw("hedge", hedge) == Status.OK
        return hedge


class Device:
    """A device handle: on `core`, or in software if there is none."""

    def __init__(self, library, core=None, init="init_accelerator", **config):
        self.library = library
        self.handle = library.new("device")
        if core:
            library.core = core
            self.status = library.call(init, self.handle, library.config(**config))
        else:
            settings = library.config(**config) if config else NULL
            self.status = library.call("init_software", self.handle, settings)

    def protect(self):
        """Switch protection on, with the library's `source`."""
        self.status = Status(ctypes.c_int(self.library.raw("protect", self.handle)).value)
        return self

    def call(self, name, *arguments):
        return self.library.call(name, self.handle, *arguments)

    def output(self, name, size, *arguments):
        """Return a call's output, or its error once the output is seen to be zero."""
        output = self.library.new(size)
        status = self.call(name, output, *arguments)
        assert status == Status.OK or output.is_zero()
        return output.read() if status == Status.OK else status

    def key(self, scheme, secret):
        """`scheme` is as in the calls' names, or a mote curve's name."""
        key = self.library.new(f"{calls_of(scheme)}_key")
        assert self.load(scheme, key, secret) == Status.OK
        return key

    def load(self, scheme, key, secret):
        curve = [curves.CURVES[scheme].code] if scheme in curves.CURVES else []
        return self.call(f"{calls_of(scheme)}_load_key", key, *curve, secret)

    def run(self, request):
        """Return what `curve_cases.expected` does, or an error that no request should cause."""
        exchange, signing = request.curve.schemes[0].lower(), f"ed{request.curve.name}"
        size = request.curve.operand_bytes
        match request:
            case target.Exchange(scalar, u):
                result = self.output(calls_of(exchange), len(u), self.key(exchange, scalar), u)
                return None if result is Status.ZERO_RESULT else result
            case target.Multiply(scalar, point):
                result = self.output("ed25519_multiply", size, scalar, point)
                return None if result is Status.BAD_POINT else result
            case target.Public(seed):
                return self.output(f"{signing}_public_key", size, self.key(signing, seed))
            case target.Sign(seed):
                key = self.key(signing, seed)
                return self.output(f"{signing}_sign", 2 * size, key, *self._message(request))
        arguments = (request.signature, request.public, *self._message(request))
        status = self.call(f"{signing}_verify", *arguments)
        return {Status.OK: True, Status.BAD_SIGNATURE: False}.get(status, status)

    def _message(self, request):
        options = NULL
        if request.prehash or request.context:
            variant = Variant.PREHASH if request.prehash else Variant.CONTEXT
            options = self.library.options(variant, request.context)
        return request.message, len(request.message), options
