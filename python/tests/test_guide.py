"""The guide's commands and Python sessions print what it says, and draw the pictures it shows."""

import doctest
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
GUIDE = (PROJECT / "docs/guide.md").read_text()

# Each picture of the guide, and the file that its command writes.
PICTURES = {
    "copperhead.gif": "copperhead.gif",
    "eight.svg": "eight.svg",
    "curve.svg": "curve.svg",
    "sizes.svg": "sizes.svg",
    "activity.png": "activity.png",
    "ash.png": "ash.png",
    "experiment.svg": "experiment/curves.svg",
}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.fixture(name="command")
def build_the_command():
    """The command as `cargo test` builds it, so that after those tests nothing is compiled again."""
    build = ["cargo", "test", "--locked", "--no-run", "--test=integration", "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=PROJECT).splitlines())
    programs = {m["target"]["name"]: m["executable"] for m in messages if m.get("executable")}
    return programs["torlife"]


def test_the_guide_is_true(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("post.txt").write_text(blocks("text")[0])
    _, *steps = re.split(r"^\$ torlife ", "".join(blocks("console")), flags=re.MULTILINE)
    assert len(steps) == GUIDE.count("\n$ ")
    for step in steps:
        arguments, shown = step.split("\n", 1)
        printed = subprocess.check_output(
            [command, *shlex.split(arguments)], stderr=subprocess.STDOUT, text=True
        )
        assert printed.replace("\\", "/") == shown, arguments

    session = doctest.DocTestParser().get_doctest("".join(blocks("pycon")), {}, "guide", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session)
    assert (results.failed, results.attempted) == (0, GUIDE.count("\n>>> "))

    assert re.findall(r"\(images/(.*)\)", GUIDE) == list(PICTURES)
    for shown, drawn in PICTURES.items():
        assert (PROJECT / "docs/images" / shown).read_bytes() == Path(drawn).read_bytes(), shown
