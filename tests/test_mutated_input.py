"""Each parser takes or refuses a fixed series of changed inputs. `./dev fuzz` goes on from here."""

import pytest
from fuzz.run import mutate
from fuzz.seeds import write_seeds
from harness import ROOT

INPUTS = 300
TARGETS = sorted(path.stem for path in ROOT.glob("tests/fuzz/targets/*.cpp"))


@pytest.mark.parametrize("target", TARGETS)
def test_no_input_breaks_the_parser(decant, target):
    write_seeds(target, decant.folder / "seeds")
    done = mutate(target, "seeds", decant, number=1, inputs=INPUTS, seconds=300)
    assert done.returncode == 0, f"{decant.folder / 'input'}\n{done.stderr}"
    inputs, accepted = map(int, done.stdout.split())
    assert 0 < accepted < inputs == INPUTS
