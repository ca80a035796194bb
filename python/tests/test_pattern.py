"""Patterns as values. The figures of the methuselahs are LifeWiki's."""

import copy
import operator
import pickle
from pathlib import Path

import numpy as np
import pytest

import torlife
from torlife import Pattern

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
STORED = Path(__file__).parents[2] / "tests" / "stored"


def test_the_acorn_runs_its_course():
    acorn = Pattern("acorn", torus=10_000)
    curve, later = acorn.curve(5206), acorn.advance(5206)
    assert (len(curve), curve[0], curve.argmax(), curve[-1]) == (5207, 7, 4408, 633)
    assert np.array_equal(acorn.curve(5206, every=1e3), curve[[*range(0, 5206, 1000), 5206]])
    assert (later.population, later.generation, later.rule) == (633, 5206, "B3/S23:T10000,10000")
    assert (acorn.generation, acorn.author) == (0, "Charles Corderman")


def test_every_kind_of_source(tmp_path):
    (tmp_path / "g.cells").write_text(".O.\n..O\nOOO\n")
    sources = ["glider", "bo$2bo$3o!", tmp_path / "g.cells", str(tmp_path / "g.cells")]
    patterns = [Pattern(source) for source in sources] + [Pattern.from_coordinates(list(GLIDER))]
    assert all(set(pattern) == GLIDER for pattern in patterns) and len(set(patterns)) == 1
    assert Pattern(patterns[0], rule="HighLife").rule == "B36/S23"
    with pytest.raises(FileNotFoundError):
        Pattern(tmp_path / "missing.rle")
    with pytest.raises(ValueError, match="did you mean 'glider'"):
        Pattern("glidr")


def test_arrays_are_indexed_by_y_and_then_x():
    grid = np.array([[0, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 0]])
    plane = Pattern.from_numpy(grid, rule="/2/3")
    assert plane.coordinates().tolist() == [[2, 1], [3, 1]] and plane.bounds == (2, 1, 2, 1)
    assert np.array_equal(plane.to_numpy(), grid) and plane[3, 1] == 2
    assert np.array_equal(Pattern.from_numpy(grid, rule="/2/3", torus=True).to_numpy(), grid)
    assert (Pattern().to_numpy().shape, Pattern().coordinates().shape) == ((0, 0), (0, 2))


def test_patterns_are_sets():
    glider, block = Pattern("glider"), Pattern("block").shift(1, 1)
    square = {(1, 1), (2, 1), (1, 2), (2, 2)}
    assert set(glider | block) == GLIDER | square and set(glider & block) == GLIDER & square
    assert set(glider - block) == GLIDER - square and set(glider ^ block) == GLIDER ^ square
    assert (1, 0) in glider and (0, 0) not in glider and len(glider) == 5 and not Pattern()
    assert set(glider.rotate(90)) == {(2 - y, x) for x, y in GLIDER} == set(glider.rotate(-270))
    assert set(glider.flip("x").crop(0, 0, 2, 2)) == {(1, 0), (0, 1)}
    assert len(glider.repeat(3, 2, 9, 9)) == 30


def test_each_match_replays():
    ash, glider = Pattern("r-pentomino").advance(1103), Pattern("glider")
    matches = ash.find("glider")
    for match in matches:
        piece = glider.advance(match.phase).rotate(match.rotate).flip(match.flip)
        ash -= piece.shift(match.x - piece.bounds[0], match.y - piece.bounds[1])
    assert (len(matches), len(ash)) == (6, 116 - 30)


def test_an_analysis_has_the_keys_of_the_json():
    analysis = Pattern("r-pentomino").analyze(objects=True)
    assert (analysis.kind, analysis.lifespan, len(analysis.objects)) == ("settles", 1103, 25)
    assert analysis.census[0] == {"apgcode": "xs4_33", "name": "block", "count": 8}


@pytest.mark.parametrize("source", ["gosper-gun", "sawfish", "b!"])
def test_a_pickle_holds_everything(source):
    pattern = Pattern(source, torus=(300, 200)).advance(7)
    for other in [
        pickle.loads(pickle.dumps(pattern)),
        copy.deepcopy(pattern),
        Pattern(str(pattern)),
    ]:
        assert other == pattern and hash(other) == hash(pattern)
        assert (other.generation, other.name, other.comments) == (7, pattern.name, pattern.comments)


def test_a_pickle_of_the_first_release_opens():
    glider = pickle.loads((STORED / "pattern-1.pickle").read_bytes())
    assert set(glider) == {(x + 1, y + 1) for x, y in GLIDER} and glider.generation == 4


def copies(value):
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    pickled = [pickle.loads(pickle.dumps(value, protocol)) for protocol in protocols]
    return [copy.copy(value), copy.deepcopy(value), *pickled]


@pytest.mark.parametrize("source", ["gosper-gun", "x = 9, y = 8\n$2b3o!", "0,0,0\n0,1,1\n0,0,0"])
def test_a_copy_is_placed_as_its_original_is(source):
    for pattern in [Pattern(source), Pattern(source, torus=50), Pattern(source).shift(1, 2)]:
        for other in copies(pattern):
            for world in [{"rule": "B3/S23:P80,80"}, {"torus": True}, {"torus": False}]:
                assert Pattern(other, **world) == Pattern(pattern, **world)


def test_pickles_of_the_second_layout_open():
    glider = pickle.loads((STORED / "pattern-2.pickle").read_bytes())
    # The glider states no position, so a grid centres it, and no rule, so it joins any other.
    assert set(glider) == GLIDER and Pattern(glider, torus=9).bounds == (-1, -1, 3, 3)
    assert (Pattern(rule="HighLife") | glider).rule == "B36/S23"
    life = pickle.loads((STORED / "simulation-1.pickle").read_bytes())
    assert set(life.pattern) == {(x + 1, y + 1) for x, y in GLIDER} and life.generation == 4


def test_pickled_patterns_keep_their_board_and_their_chance():
    stored = STORED / "patterns-with-board-and-chance-2.pickle"
    board, result, saved = pickle.loads(stored.read_bytes())
    assert board.to_numpy().shape == (5, 7) and set(board) == {(5, 5), (6, 5), (7, 5)}
    # The result of a call goes on without chance, and a pattern from a saved run goes on under it.
    assert result.advance(1) == result.advance(1, alpha=1)
    with pytest.warns(UserWarning, match="alpha"):
        later = saved.advance(20)
    start = torlife.soup(0.3, torus=(21, 13), seed=7)
    assert later == start.advance(30, alpha=0.5, noise=0.01, seed=7)


def test_pickled_simulations_keep_their_chance_and_their_table():
    noisy, fading = pickle.loads((STORED / "simulations-with-chance-1.pickle").read_bytes())
    for life, rule, chance in [
        (noisy, "B3/S23", {"alpha": 0.5, "noise": 0.1}),
        (fading, str(STORED / "shards-2/Fade.rule"), {"alpha": 0.5}),
    ]:
        life.advance(20)
        start = torlife.soup(0.3, torus=(21, 13), seed=7, rule=rule)
        assert life.pattern == start.advance(30, seed=9, **chance)


@pytest.mark.parametrize("join", [operator.or_, operator.and_, operator.sub, operator.xor])
def test_an_operator_warns_of_a_rule_or_a_grid_that_it_drops(join):
    left = Pattern("glider", rule="HighLife", torus=20)
    for right in [Pattern("block"), Pattern("block", rule="HighLife", torus=30)]:
        with pytest.warns(UserWarning, match=f"right side's, {right.rule};"):
            assert join(left, right).rule == left.rule
    unstated = [Pattern(), Pattern("3o!"), Pattern.from_coordinates(GLIDER)]
    for right in [*unstated, Pattern("block", rule="HighLife"), left]:
        assert join(left, right).rule == left.rule


def test_cells_come_from_any_iterable_of_pairs():
    glider = Pattern("glider")
    for cells in [GLIDER, iter(GLIDER), (list(cell) for cell in GLIDER), glider]:
        assert Pattern.from_coordinates(cells) == glider
    assert Pattern.from_coordinates(iter([])) == Pattern() != glider != "glider"
    for wrong in [{(1, 2, 3)}, {(0.5, 1)}, {(0, 0): 2}]:
        with pytest.raises(ValueError):
            Pattern.from_coordinates(wrong)


@pytest.mark.parametrize("source", [np.eye(3), [[0, 1]], GLIDER])
def test_an_array_as_a_source_gets_a_hint(source):
    with pytest.raises(TypeError, match="from_numpy.*from_coordinates"):
        Pattern(source)


def test_a_copy_of_a_simulation_goes_its_own_way():
    life = torlife.Simulation(Pattern("glider"), engine="hashlife")
    life.advance(4)
    for other in copies(life):
        other.advance(4)
        assert (other.generation, other.pattern) == (8, Pattern("glider").shift(2, 2))
        with pytest.raises(ValueError, match="(?i)hashlife"):
            other.pattern = Pattern("bosco")
    assert life.generation == 4


def test_a_vast_population_is_never_wrapped():
    vast = Pattern("block").repeat(2**40, 2**40, 4, 4)
    assert vast.population == 2**82 and vast and pickle.loads(pickle.dumps(vast)) == vast
    for too_much in [lambda: vast.curve(1), vast.to_numpy, vast.coordinates, lambda: len(vast)]:
        with pytest.raises(torlife.LimitError):
            too_much()


def test_saving_warns_of_what_is_lost(tmp_path):
    glider = Pattern("glider")
    with pytest.warns(UserWarning, match="cannot hold the name"):
        glider.save(tmp_path / "g.npy")
    assert np.array_equal(np.load(tmp_path / "g.npy"), glider.to_numpy())
    glider.save(tmp_path / "g.png", scale=3, theme="dark")
    (tmp_path / "shown.png").write_bytes(glider._repr_png_())
    assert Pattern(tmp_path / "g.png") == glider == Pattern(tmp_path / "shown.png")
    with pytest.raises(TypeError, match="colour"):
        glider.save(tmp_path / "g.png", colour="red")


def test_a_simulation_can_be_edited_between_steps():
    life = torlife.Simulation(Pattern("glider"))
    life.advance(4)
    assert life.pattern == Pattern("glider").shift(1, 1)
    life.pattern |= Pattern("block").shift(-9, 9)
    life.advance()
    assert (life.generation, life.population) == (5, 9)


def test_a_construction_is_taken_apart_rewound_and_timed():
    glider = Pattern("glider")
    assert glider.advance(-8) == glider.shift(-2, -2)
    mixed = glider | Pattern("r-pentomino").shift(50, 0)
    assert [one["name"] for one in mixed.analyze(now=True).objects] == ["glider", "active"]
    with pytest.raises(ValueError, match="the cells at 50,0"):
        mixed.advance(-1)
    first, second = Pattern("gosper-gun").find(glider, 60)
    assert second.generation - first.generation == 30


def test_a_grid_can_be_passed_from_one_pattern_to_another():
    grid = Pattern("acorn", torus=(64, 48)).grid
    assert Pattern("glider", torus=grid).to_numpy().shape == (48, 64)
    assert Pattern(Pattern("glider", torus=9), torus="plane").grid == "plane"
    with pytest.raises(ValueError, match="a side or"):
        Pattern("glider", torus=[16, 32, 64])
