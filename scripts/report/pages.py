"""The pages that show figures, each between `<!-- name -->` and `<!-- /name -->`."""

import re
from collections.abc import Mapping

from .sources import ROOT

PAGES = (ROOT / "README.md", ROOT / "docs" / "getting-started.md", ROOT / "docs" / "performance.md")

_SECTION = re.compile(r"^<!-- ([\w-]+) -->\n.*?^<!-- /\1 -->$", re.MULTILINE | re.DOTALL)


def section_names(page: str) -> set[str]:
    return set(_SECTION.findall(page))


def fill(page: str, sections: Mapping[str, str]) -> str:
    def filled(match: re.Match[str]) -> str:
        if (name := match[1]) not in sections:
            return match[0]
        return f"<!-- {name} -->\n\n{sections[name]}\n\n<!-- /{name} -->"

    return _SECTION.sub(filled, page)
