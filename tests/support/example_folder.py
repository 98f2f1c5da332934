"""A copy of an example, in which commands run as they would in a user's shell."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from octacurve.tools.toolchain import tool

EXAMPLES = Path(__file__).parents[2] / "examples"


class ExampleFolder:
    """`tools` are the pinned programs that the example expects on PATH."""

    def __init__(self, name, parent, tools):
        self.path = Path(shutil.copytree(EXAMPLES / name, parent / name))
        folders = [Path(sys.executable).parent, *(tool(each).parent for each in tools)]
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("MAKE")},
            "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        }

    def attempt(self, script):
        return subprocess.run(
            ["sh", "-ec", script],
            cwd=self.path,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )

    def run(self, script):
        """Return what a script that must succeed printed."""
        finished = self.attempt(script)
        assert finished.returncode == 0, finished.stdout[-2000:] + finished.stderr[-4000:]
        return finished.stdout

    def readme_blocks(self, language):
        readme = (self.path / "README.md").read_text()
        return re.findall(rf"^```{language}\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)
