"""Each room includes only the rooms that its CMakeLists.txt names."""

import re

from support.tools import BIN_DIR, ROOT

FOLDERS = ("kernels", "runtime", "dialect", "lowering", "tools")
SUFFIXES = (".cpp", ".def", ".h", ".in", ".td")
INCLUDE = re.compile(r'^\s*#?\s*include\s+["<]([^">]+)[">]', re.M)


def get_room(path):
    return "/".join(path.split("/")[:2])


def find_faults(sources, uses):
    for path, text in sources.items():
        room = get_room(path)
        if room not in uses:
            yield f"{path} is in no room"
            continue
        for included in INCLUDE.findall(text):
            folder = included.split("/")[0]
            if folder in FOLDERS:
                allowed = get_room(included) in (room, *uses[room])
            elif folder in ("llvm", "llvm-c", "mlir", "mlir-c"):
                allowed = not room.startswith(("kernels/", "runtime/"))
            else:
                allowed = folder != ".."
            if not allowed:
                yield f"{path} includes {included}"


def test_includes_run_one_way():
    lines = (BIN_DIR.parent / "test" / "rooms.txt").read_text().splitlines()
    uses = {room: used for room, *used in map(str.split, lines)}
    sources = {
        str(path.relative_to(ROOT)): path.read_text()
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.suffix in SUFFIXES
    }
    assert {get_room(path) for path in sources} >= set(uses)
    assert list(find_faults(sources, uses)) == []


def test_each_kind_of_fault_is_found():
    uses = {"kernels/Base": [], "runtime/Core": ["kernels/Base"]}
    sources = {
        "runtime/Core/Fine.cpp": '#include "kernels/Base/Threads.h"\n#include <vector>',
        "kernels/Base/Upwards.h": '#include "runtime/Core/Tensor.h"',
        "kernels/Base/Around.h": '#include "../Simd/Tile.h"',
        "runtime/Core/Heavy.cpp": '#include "llvm/ADT/ArrayRef.h"',
        "kernels/Loose.cpp": "",
    }
    assert list(find_faults(sources, uses)) == [
        "kernels/Base/Upwards.h includes runtime/Core/Tensor.h",
        "kernels/Base/Around.h includes ../Simd/Tile.h",
        "runtime/Core/Heavy.cpp includes llvm/ADT/ArrayRef.h",
        "kernels/Loose.cpp is in no room",
    ]
