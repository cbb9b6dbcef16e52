import json

import pytest

from support.cases import packages, stage
from support.determinism import check_same_bits


# Without fused multiply-add in hardware, the decoder takes minutes.
@pytest.mark.parametrize("package", packages(slow=["decoder"]))
def test_results_are_right_and_have_one_hash(package, scratch):
    case, results = stage(package), scratch / "results.safetensors"
    tolerance = json.loads((case / "case.json").read_text())["expected"]
    arguments = [case / package.name, "--inputs", case / "inputs.npz", "--output", results]
    arguments += ["--expect", case / "expected.npz"]
    arguments += ["--atol", tolerance["atol"], "--rtol", tolerance["rtol"]]
    check_same_bits(arguments, results)
