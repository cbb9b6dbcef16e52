"""Each op's example with extreme indices, bounds, divisors and attributes, beside guard pages."""

import random
import re

import pytest

from support.damage import run_capped
from support.families import FAMILIES, FOLDER

ARGUMENT = re.compile(r"%x\d+: tensor<(\S*?)>[,)]")
CONSTANT = re.compile(r' *(%c\d+) = "mps.constant".*dense<([^>]*)> : tensor<(\S*?[su]i\d+)>}.*\n')
ATTRIBUTE = re.compile(r"(?<== )(-?\d+|dense<[-\d, \[\]]*>) : (?:tensor<[\dx]*)?([su]i\d+)")


def list_examples(family):
    """Those of one op, with the result's shape left for the op to decide."""
    for text in (FOLDER / f"{family}.mlir").read_text().split("\n\n"):
        if text.count("%r") == 2 and text.count("\n  %r0 = ") == 1:
            yield re.sub(
                r"((?:->|%r0 :) tensor<)(?:[\d?]+x)*(?=\S*>( \{)?$)", r"\1*x", text, flags=re.M
            )


def draw(rng, element):
    if not (integer := re.search(r"([su])i(\d+)$", element)):
        return rng.choice(["1", "0"] if element.endswith("i1") else ["1", "nan", "-inf", "6e4"])
    bits = int(integer[2])
    low, high = (0, 2**bits - 1) if integer[1] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    return str(rng.choice([low, high, high - 1, high // 2 + 1, max(low, -1), 0]))


def change_one(rng, numbers, element):
    number = rng.choice(list(re.finditer(r"-?\d+", numbers)))
    return numbers[: number.start()] + draw(rng, element) + numbers[number.end() :]


def make_case(rng, text):
    """Gives the text and its inputs. A constant may become an input."""
    inputs = [f"{shape}={draw(rng, shape)}" for shape in ARGUMENT.findall(text)]
    constants = list(CONSTANT.finditer(text))
    if constants and inputs and rng.random() < 0.5:
        line, name, numbers, shape = rng.choice(constants).group(0, 1, 2, 3)
        inputs.append(f"{shape}={change_one(rng, numbers, shape)}")
        text = text.replace(line, "").replace(") ->", f", {name}: tensor<{shape}>) ->", 1)
    elif places := [place for place in ATTRIBUTE.finditer(text) if re.search(r"\d", place[1])]:
        place = rng.choice(places)
        text = text[: place.start()] + change_one(rng, place[1], place[2]) + text[place.end(1) :]
    return text, [f"--input={literal}" for literal in inputs]


@pytest.mark.parametrize("count", [2, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("family", [name for name in FAMILIES if any(list_examples(name))])
def test_no_trap_and_no_stray_access(write_model, family, count):
    rng = random.Random(family)
    examples = list(list_examples(family))
    for _ in range(count):
        text, inputs = make_case(rng, rng.choice(examples))
        model = write_model(text)
        for engine in ("jit", "reference"):
            done = run_capped("mps-run", model, *inputs, "--engine", engine, MPS_GUARD_PAGES="1")
            assert done.returncode == 0 or str(model) in done.stderr, (text, inputs, done.stderr)
