"""Packages that Apple's tools wrote, against results from an independent NumPy evaluator."""

import pytest

from support.cases import check_results, packages, stage


@pytest.mark.parametrize("precision", ["declared", "wide"])
@pytest.mark.parametrize("package", packages())
def test_matches_expected_results(tmp_path, package, precision):
    case = stage(package)
    check_results(case / package.name, case, tmp_path / "results.npz", precision)
