"""Runs the tools under caps, and checks that they end as promised."""

import os
import resource

from support.tools import run_tool

CPU_SECONDS = 20
MEMORY_MIB = 1024


def run_capped(tool, *arguments, status=None, memory_mib=MEMORY_MIB, **environment):
    """A hang ends in a signal, since the cap is on CPU time. Gives the finished process."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib << 20, memory_mib << 20))

    # The stacks of many threads would count against the cap.
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | environment
    done = run_tool(
        tool, *arguments, status=status, preexec_fn=cap, errors="replace", env=environment
    )
    assert done.returncode in (0, 2, 3), done.stderr
    # This is how a tool reports a signal that it has caught.
    assert "internal error" not in done.stderr, done.stderr
    return done
