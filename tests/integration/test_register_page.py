from pathlib import Path

from octacurve.integration.register_page import manual_page, register_page
from octacurve.spec.build import Build


def test_the_page_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "registers.md"
    assert page.read_text() == manual_page(), "run `make docs`"


def test_a_builds_page_explains_only_what_it_has():
    builds = Build.named(curve="mote159"), Build(), Build(with_hash=True)
    topics = "Write `abort`", "Accept a signature", "### Key slots"
    explained = [[topic in register_page([build]) for topic in topics] for build in builds]
    assert explained == [[True, False, False], [True, True, False], [True, True, True]]
