"""Apple's portable graphs, written by mps-convert and read again."""

import pytest

from support.cases import check_results, packages, stage


def find_portable_graph(folder):
    (graph,) = folder.rglob("*model_0.mpsgraph")
    return graph


def print_graph(dumper, capsys, path):
    dumper.dump(str(path), graph_only=True, locs=False)
    _, *lines = capsys.readouterr().out.splitlines()
    assert any("mps.return" in line for line in lines)
    return lines


@pytest.mark.parametrize("extension", ["mlir", "mlirbc", "mpsgraphpackage"])
@pytest.mark.parametrize("package", packages(slow=["decoder", "mainlm"]))
def test_keeps_graph_and_results(mps_convert, dumper, capsys, scratch, package, extension):
    case = stage(package)
    written = scratch / f"model.{extension}"
    mps_convert(case / package.name, "-o", written, "--strict")
    check_results(written, case, scratch / "results.npz")

    if extension == "mlir":
        mps_convert(written, "-o", written := scratch / "from_text.mlirbc")
    graph = find_portable_graph(written) if written.is_dir() else written
    original = find_portable_graph(package)
    assert print_graph(dumper, capsys, graph) == print_graph(dumper, capsys, original)
