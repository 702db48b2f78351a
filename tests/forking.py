"""``python -m tests.forking voila ...`` runs a server whose kernels start with their imports done.

Each is forked from one process that has loaded the slow modules, which saves about two seconds a
test. Widgets are not among them, since ipywidgets must be imported after the kernel has started.
"""

import multiprocessing
import os
import runpy
import sys

SLOW_MODULES = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "termlens.analyses",
    "plotly.graph_objs._figure",
    "numba",
    "sklearn.cluster",
    "sklearn.feature_extraction.text",
]


def be_kernel(arguments, folder, environment):
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    os.chdir(folder)
    os.environ.update(environment)
    IPKernelApp.launch_instance(arguments)


class ForkedKernel:
    """In place of the ``Popen`` that jupyter_client's ``launch_kernel`` gives."""

    stdin = stdout = stderr = None

    def __init__(self, command, cwd=None, env=None, **_):
        given = command[command.index("-f") :], cwd or os.curdir, dict(env or {})
        self._process = multiprocessing.Process(target=be_kernel, args=given, daemon=True)
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill
        self.terminate = self._process.terminate
        while os.getpgid(self.pid) != self.pid:  # the server signals the kernel's whole group
            self._process.join(0.005)

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()

    def send_signal(self, number):
        os.kill(self.pid, number)


if __name__ == "__main__":
    from multiprocessing import forkserver

    multiprocessing.set_start_method("forkserver")
    multiprocessing.set_forkserver_preload(SLOW_MODULES)
    forkserver.ensure_running()

    from jupyter_client.provisioning import local_provisioner

    local_provisioner.launch_kernel = ForkedKernel
    sys.modules["rfc3987_syntax"] = None  # as in `termlens open`
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__")
