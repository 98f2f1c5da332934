"""The published figures against today's source, the bars and the pages."""

import pytest

from scripts.calls import study as calls
from scripts.cores import study as cores
from scripts.report import pages
from scripts.report.study import figures_of
from scripts.software import study as software
from scripts.throughput import study as throughput

PUBLISHED = (cores.STUDY, throughput.STUDY, calls.STUDY, software.STUDY)
RENEW = "run `make figures`"
KNOWN_MISSES = {  # docs/performance.md gives their causes
    "turbo X25519, µs",
    "fast X25519, LUT4·s",
    "compact X25519, LUT4·s",
    "fast-hash ECP5, MHz",
    "compact-hash ECP5, MHz",
    "compact-hash ECP5, luts",
    "two engines, LUT4·s",
    "X25519 a second on an 85F",
    "fast-hash call cycles, cold",
}

each_study = pytest.mark.parametrize("study", PUBLISHED, ids=lambda study: study.name)


@each_study
def test_every_figure_was_measured_on_todays_source(study):
    due = {*study.saved(), *(name for name, job in study.jobs(1).items() if not job.is_dear)}
    assert due - set(study.current()) == set(), RENEW


@each_study
def test_no_other_bar_is_missed(study):
    missed = {bar.title for bar in study.bars(figures_of(study.saved())) if bar.is_missed}
    assert missed <= KNOWN_MISSES


@each_study
def test_the_pages_and_the_plots_show_the_figures(study):
    figures = figures_of(study.saved())
    assert study.file.read_text() == study.report(study.saved()), RENEW
    for text in (page.read_text() for page in pages.PAGES):
        assert text == pages.fill(text, study.tables(figures)), RENEW
    for name in study.plots:
        assert study.stamp(figures) in study.file.with_name(name).read_text(), RENEW


def test_each_table_has_a_place_and_each_place_a_table():
    tables = {name for study in PUBLISHED for name in study.tables(figures_of(study.saved()))}
    assert pages.section_names("\n".join(page.read_text() for page in pages.PAGES)) == tables


def test_the_cores_can_be_shown_without_their_routes():
    jobs, figures = cores.STUDY.jobs(1), figures_of(cores.STUDY.saved())
    unrouted = {name: each for name, each in figures.items() if not jobs[name].is_dear}
    assert "| Fmax, MHz | \N{EN DASH} | \N{EN DASH} |" in cores.STUDY.tables(unrouted)["headline"]
    assert sum(bar.figure is None for bar in cores.STUDY.bars(unrouted)) == 12


@pytest.mark.full
@pytest.mark.parametrize(
    ("study", "name"),
    [
        pytest.param(study, name, id=f"{study.name}: {name}")
        for study in PUBLISHED
        for name, job in study.jobs(1).items()
        if not job.is_dear and not name.endswith(("Monocypher", "ref10"))  # those are downloaded
    ],
)
def test_a_new_measurement_gives_the_published_figures(study, name):
    """This finds a change that the digests leave out, such as one of the workload."""
    assert study.jobs(1)[name].measure() == study.saved()[name]["figures"], "run `make bench`"


@pytest.mark.full
def test_no_clock_rate_is_left_off():
    assert set(cores.STUDY.saved()) == set(cores.STUDY.jobs(1)), "run `make bench`"
