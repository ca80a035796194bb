"""Soups, and how long work behaves."""

import doctest
import itertools
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas
import pytest
from PIL import Image

import torlife

PROJECT = Path(__file__).parents[2]

# A shell starts a background job with Ctrl-C ignored, and the endless jobs would then never stop.
signal.signal(signal.SIGINT, signal.default_int_handler)

ENDLESS = {
    "step": lambda: torlife.step(torlife.soup(0.3, torus=999).to_numpy(), 1e15, rule="B2/S"),
    "curve": lambda: torlife.soup(0.3, torus=999, rule="B2/S").curve(1e9),
    "analyze": lambda: torlife.soup(0.3, torus=2999, rule="B2/S").analyze(1e12),
    "ensemble": lambda: torlife.ensemble(torus=999, density=0.3, seeds=range(10**6)),
    "search": lambda: torlife.search("k_test", 1e12),
    "leap": lambda: torlife.Simulation(
        torlife.soup(0.3, size=999, rule="B34/S34"), engine="hashlife"
    ).advance(1e12),
    "from_coordinates": lambda: torlife.Pattern.from_coordinates((0, 0) for _ in itertools.count()),
}


def test_a_seed_gives_the_commands_soup():
    rows = torlife.soup("50%", size=(8, 2), seed=1).to_numpy().tolist()
    assert rows == [[0, 0, 1, 0, 1, 0, 0, 0], [1, 1, 0, 1, 1, 1, 1, 1]]
    drawn = torlife.soup(0.3, torus=20)
    assert drawn == torlife.soup(0.3, torus=20, seed=int(drawn.comments[0].split()[-1]))


@pytest.mark.filterwarnings("ignore:.*reached the cap")
def test_an_ensembles_rows_replay():
    tables = torlife.ensemble(
        torus=[12, (20, 9)], density=np.array([0.3, 0.4]), seeds=range(3, 9), generations=90
    )
    runs = pandas.DataFrame(tables.runs)
    assert len(runs) == 24 and set(runs.status) == {"stable", "capped"}
    for run in runs.itertuples():
        soup = torlife.soup(run.density, torus=(run.width, run.height), seed=run.seed)
        assert soup.analyze(90).lifespan == (run.lifespan if run.status == "stable" else None)
    groups = runs.fillna({"lifespan": np.inf}).groupby(["width", "density"]).lifespan
    for column, figures in [("lifespan_mean", groups.mean()), ("lifespan_median", groups.median())]:
        known = figures.replace(np.inf, np.nan)
        assert np.allclose(tables.summary[column], known, equal_nan=True)


def test_a_search_counts_what_its_soups_leave():
    seen = []
    haul = torlife.search("k_test", 40, progress=lambda *so_far: seen.append(so_far))
    kinds = [kind for n in range(40) for kind in torlife.hashsoup(f"k_test{n}").analyze().census]
    expected = pandas.DataFrame(kinds).groupby("apgcode")["count"].sum()
    assert dict(zip(haul.census["apgcode"], haul.census["count"], strict=True)) == dict(expected)
    assert len(pandas.DataFrame(haul.notable)) == 80 and seen[-1] == (40, 40)


@pytest.mark.parametrize("job", ENDLESS)
def test_another_thread_runs_and_its_ctrl_c_stops_the_work(job):
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[job]()


def run_python(code):
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


@pytest.mark.parametrize("call", ["to_numpy()", "coordinates()", "curve(1)"])
def test_ctrl_c_while_numpy_loads_is_a_keyboard_interrupt(call):
    run_python(f"""
import signal, sys, torlife
class Interrupter:
    def find_spec(self, name, *_):
        if name == "numpy":
            sys.meta_path.remove(self)
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter())
try:
    torlife.Pattern("glider").{call}
except KeyboardInterrupt:
    torlife.Pattern("glider").{call}
else:
    sys.exit("the call was not interrupted")
""")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_simulation_that_has_used_threads_goes_on_after_a_fork():
    run_python("""
import os, signal, torlife
soup = torlife.soup(0.3, torus=2560, seed=1)
life = torlife.Simulation(soup, engine="tiles")
life.advance(5)
expected = soup.advance(10)
if os.fork() == 0:
    signal.alarm(50)
    life.advance(5)
    os._exit(life.pattern != expected)
assert os.wait()[1] == 0
""")


def test_a_simulation_can_be_read_while_it_advances_and_goes_on_after_ctrl_c():
    life = torlife.Simulation(torlife.soup(0.3, torus=99, rule="B2/S", seed=1))
    seen = []
    life.advance(300, progress=lambda done, _: seen.append((done, life.pattern.generation)))
    assert seen[-1] == (300, 300) and all(done == generation for done, generation in seen)

    def interrupt_once_it_has_moved():
        while life.generation == 300:
            pass
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt_once_it_has_moved).start()
        life.advance(1e15)
    reached = life.generation
    life.advance(300)
    assert life.generation == reached + 300


def test_progress_can_be_a_line_on_standard_error(capsys):
    torlife.Pattern("acorn").curve(100, progress=True)
    assert capsys.readouterr().err.endswith("100 of 100\n")


def test_a_limit_names_what_raises_it():
    torlife.set_limits(max_memory=1e6)
    try:
        with pytest.raises(torlife.LimitError, match="max_memory"):
            torlife.Pattern("o!", rule="B1/S1").advance(1e6 - 1).coordinates()
    finally:
        torlife.set_limits()


def test_the_examples_and_the_manual_run(tmp_path):
    def run(*arguments):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)

    run(PROJECT / "python/examples/frames.py")
    assert Image.open(tmp_path / "animation.gif").n_frames == 41
    last = torlife.Pattern(tmp_path / "generations/gen-000200.png")
    assert last == torlife.soup(0.15, torus=100, seed=1).advance(200)
    run(PROJECT / "python/examples/animate.py", "soup.gif")
    assert Image.open(tmp_path / "soup.gif").n_frames == 100
    run(PROJECT / "python/examples/avalanches.py")
    run(PROJECT / "python/examples/training_set.py")
    pairs = np.load(tmp_path / "training.npz")
    earlier = torlife.Pattern.from_numpy(pairs["start"][-1], torus=True)
    assert np.array_equal(earlier.advance(pairs["deltas"][-1]), pairs["stop"][-1])

    blocks = (PROJECT / "docs/python.md").read_text().split("```python\n")[1:]
    run("-c", "\n".join(block.split("```")[0] for block in blocks))
    assert (tmp_path / "ensemble.png").exists() and doctest.testmod(torlife) == (0, 3)
