"""Pools whose workers are forked from a server that has done their imports, a second each.

A worker is still a new process that shares nothing with the test but its folder, environment and
output. The tests that run `mnk` or a script as a process start workers as a user's run does.
"""

import multiprocessing
import os
from multiprocessing import forkserver, reduction
from unittest.mock import patch

import numpy as np
from loky import ProcessPoolExecutor

_IMPORTS = [
    "loky",
    "harness.kernels.cache",
    "harness.kernels.machine_code",
    "harness.tournament.round_robin",
]


def executor(jobs, initializer, initargs, env):
    """In place of loky's own, with the arguments that LocalPool gives it."""
    forkserver.set_forkserver_preload(_IMPORTS)
    # The server outlives this test, so it must import nothing from the test's folder.
    with patch.dict(os.environ, env | {"PYTHONSAFEPATH": "1"}):
        forkserver.ensure_running()
    inherited = (os.environ | env, {number: _Stream(number) for number in (1, 2)})
    context = multiprocessing.get_context("forkserver")
    return ProcessPoolExecutor(
        jobs, context=context, initializer=_inherit, initargs=(*inherited, initializer, initargs)
    )


class _Stream:
    """A file descriptor, which can be sent only while its worker is being started."""

    def __init__(self, number):
        self.number = number

    def __getstate__(self):
        return {"sent": reduction.DupFd(self.number)}


def _inherit(environment, streams, initializer, initargs):
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in streams.items():
        os.dup2(stream.sent.detach(), number)
    np.random.seed()  # or all workers would draw alike, which would hide unseeded chance
    initializer(*initargs)
