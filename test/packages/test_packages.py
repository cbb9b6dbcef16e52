"""Each way to install mps-cpu, tried outside the checkout with the build tree moved away."""

import json
import os
import shutil
import sys

import pytest

from support import cases
from support.programs import MLP, build_c, check_printed_mlp, run
from support.tools import BIN_DIR, ROOT

pytestmark = pytest.mark.packages

BUILD_DIR = BIN_DIR.parent
TOOLS = ("mps-compile", "mps-convert", "mps-debug", "mps-opt", "mps-run")
PACKAGE = next((p for p in cases.packages() if "connector" in p.id), cases.packages()[0])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds all that is made from the build tree, which is then away until the tests end."""
    folder = tmp_path_factory.mktemp("packages")
    run("cmake", "--install", BUILD_DIR, "--prefix", folder / "prefix")
    run("cpack", "--config", BUILD_DIR / "CPackConfig.cmake", "-B", folder)
    shutil.copytree(ROOT / "examples", folder / "examples")
    away = BUILD_DIR.rename(BUILD_DIR.with_name(f"{BUILD_DIR.name}-away"))
    yield folder
    away.rename(BUILD_DIR)


@pytest.fixture(scope="module")
def installed(folder):
    return folder / "prefix"


@pytest.fixture(scope="module")
def debs(folder):
    packages = list(folder.glob("*.deb"))
    assert len(packages) == 2
    # Apt checks the dependencies, and this machine stays as it is.
    run("apt-get", "install", "--simulate", *packages)
    for package in packages:
        run("dpkg", "-x", package, folder / "debs")
    return folder / "debs" / "usr"


@pytest.fixture(scope="module")
def runtime_deb(folder):
    (package,) = folder.glob("mps-cpu-runtime_*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends").stdout
    assert "libdnnl" in needs
    assert not any(word in needs for word in ("mlir", "llvm", "clang"))
    run("dpkg", "-x", package, folder / "runtime")
    return folder / "runtime" / "usr"


def make_environment(prefix, requirement):
    run(sys.executable, "-m", "venv", prefix)
    pip = [prefix / "bin" / "pip", "--cache-dir", prefix.parent / "pip-cache"]
    run(*pip, "install", "-c", ROOT / "requirements-dev.txt", requirement, "pytest")
    return prefix


@pytest.fixture(scope="module")
def from_git(folder):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").stdout.strip()
    return make_environment(folder / "from-git", f"git+{ROOT.as_uri()}@{commit}")


@pytest.fixture(scope="module")
def wheel(folder, from_git):
    """Pip has kept the wheel that it built from the commit. `pip wheel` would compile again."""
    (built,) = (folder / "pip-cache").rglob("mps_cpu-*.whl")
    return make_environment(folder / "wheel", built)


@pytest.mark.parametrize("way", ["installed", "debs", "from_git", "wheel"])
@pytest.mark.parametrize("package", [PACKAGE])
def test_the_tools_run_and_compile_an_apple_package(request, tmp_path, way, package):
    tools = request.getfixturevalue(way) / "bin"
    for name in TOOLS:
        run(tools / name, "--help")
    case = cases.stage(package)
    tolerance = json.loads((case / "case.json").read_text())["expected"]
    check = ["--inputs", case / "inputs.npz", "--expect", case / "expected.npz"]
    check += [f"--{name}={value}" for name, value in tolerance.items()]
    run(tools / "mps-compile", case / package.name, "-o", "model.so", cwd=tmp_path)
    for model in (case / package.name, "model.so"):
        assert "matches" in run(tools / "mps-run", model, *check, cwd=tmp_path).stdout


@pytest.mark.parametrize("way", ["from_git", "wheel"])
def test_the_pytest_example(request, folder, way):
    done = run(request.getfixturevalue(way) / "bin" / "pytest", "examples", cwd=folder)
    assert "3 passed" in done.stdout


def ask_pkg_config(prefix, *question):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    return run("pkg-config", *question, "mps-cpu", env=environment).stdout.split()


def test_a_c_program_on_the_runtime_alone(folder, installed, runtime_deb, tmp_path):
    flags = [*ask_pkg_config(runtime_deb, "--cflags", "--libs"), f"-Wl,-rpath,{runtime_deb}/lib"]
    program = build_c(tmp_path / "example", folder / "examples" / "run_model.c", *flags)
    run(installed / "bin" / "mps-compile", MLP, "-o", tmp_path / "mlp.so")
    check_printed_mlp(run(program, tmp_path / "mlp.so").stdout)
    assert "is not installed" in run(program, MLP, status=3).stderr


def test_find_package(folder, installed, tmp_path):
    run(
        "cmake",
        "-GNinja",
        "-S",
        folder / "examples",
        "-B",
        tmp_path,
        f"-DCMAKE_PREFIX_PATH={installed}",
    )
    run("cmake", "--build", tmp_path)
    check_printed_mlp(run(tmp_path / "run_model", MLP).stdout)


@pytest.mark.parametrize("way", ["pkg-config", "cmake"])
def test_linking_an_object(folder, installed, tmp_path, way):
    run(installed / "bin" / "mps-compile", MLP, "-o", tmp_path / "mlp.o")
    source = (folder / "examples" / "run_model.c").read_text()
    source = source.replace("<mps_cpu.h>", '"mlp.h"').replace(
        "mps_model_load(argv[1], ", "mlp_open("
    )
    (tmp_path / "main.c").write_text(source)
    if way == "pkg-config":
        flags = ask_pkg_config(installed, "--variable=object_libs")
        run("cc", "main.c", "mlp.o", *flags, "-o", "main", cwd=tmp_path)
    else:
        (tmp_path / "CMakeLists.txt").write_text("""
            cmake_minimum_required(VERSION 3.16)
            project(main C)
            find_package(mps-cpu REQUIRED)
            add_executable(main main.c mlp.o)
            target_link_libraries(main PRIVATE mps-cpu::object_libs)""")
        run("cmake", "-GNinja", ".", f"-DCMAKE_PREFIX_PATH={installed}", cwd=tmp_path)
        run("cmake", "--build", tmp_path)
    check_printed_mlp(run(tmp_path / "main", "unused").stdout)
