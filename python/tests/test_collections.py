"""Several patterns in one file, searches of any soups, details and styles."""

import numpy as np
import pytest

import torlife
from torlife import Pattern


def test_read_each_takes_text_files_and_arrays(tmp_path):
    post = "A block:\n2o$2o!\nand a damaged one:\nx = 1, y = 1\no?!\n\n.O.\n..O\nOOO\n"
    (tmp_path / "post.txt").write_text(post)
    for source in [post, tmp_path / "post.txt"]:
        patterns = torlife.read_each(source, rule="HighLife")
        assert next(patterns) == Pattern("block", rule="HighLife")
        with pytest.raises(ValueError, match="#2:5:2"):
            next(patterns)
        assert [len(pattern) for pattern in patterns] == [5]
    assert Pattern(tmp_path / "post.txt#3") == Pattern("glider")

    boards = np.random.default_rng(1).random((4, 5, 6)) < 0.5
    np.save(tmp_path / "boards.npy", boards)
    read = torlife.read_each(tmp_path / "boards.npy", torus=True)
    assert np.array_equal([pattern.to_numpy() for pattern in read], boards)
    with pytest.raises(FileNotFoundError):
        torlife.read_each(tmp_path / "missing.txt")


def test_read_each_can_take_the_lighter_symbol_as_alive():
    (pattern,) = torlife.read_each("#.#\n##.\n...\n", invert=True)
    assert pattern == Pattern("glider")


def test_a_search_takes_random_soups_or_given_patterns():
    random = torlife.search(soups=50, size=5, density=0.4)
    soups = [torlife.soup(0.4, size=5, seed=seed) for seed in range(50)]
    given = torlife.search(inputs=soups)
    for column in ["apgcode", "count", "soups"]:
        assert list(given.census[column]) == list(random.census[column])
    assert Pattern(given.notable["id"][0]).analyze().lifespan == random.notable["lifespan"][0]
    with pytest.raises(ValueError, match="inputs alone"):
        torlife.search("k_test", 5, size=5)


def test_details_are_lifewikis():
    tumbler = Pattern("tumbler").analyze(details=True)
    assert (tumbler.period, tumbler.mod, tumbler.min_population) == (14, 7, 16)
    assert Pattern("tumbler").analyze().mod is None


def test_a_picture_takes_colours_a_size_and_hexagons(tmp_path):
    pattern = Pattern("glider", rule="B2/S34H")
    pattern.save(tmp_path / "a.svg", colors=["white", "navy"], pixels=(90, 50), hexagons=True)
    text = (tmp_path / "a.svg").read_text()
    assert 'fill="#000080"' in text and 'width="90"' in text
    assert Pattern(tmp_path / "a.svg") == pattern


def test_a_folder_may_have_files_that_are_no_patterns(tmp_path):
    (tmp_path / "a.txt").write_text("These are my finds.")
    (tmp_path / "b.rle").write_text("2o$2o!")
    with pytest.warns(UserWarning, match="passed over .*a.txt"):
        assert [pattern.population for pattern in torlife.read_each(tmp_path)] == [4]
    with pytest.raises(ValueError, match="no pattern"):
        next(torlife.read_each(tmp_path / "a.txt"))
