"""Runs a submission within limits of time and memory, so that a fault costs one exercise at most."""

import logging
import os
import re
import subprocess
import sys
from typing import Any

from jupyter_core.utils import run_sync
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade
from traitlets import Integer

# A linear-algebra library reserves memory for each core. On a large server that alone would pass the limit.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
HIDDEN_CHECK_BEGINS = re.compile(r"^(?=### BEGIN HIDDEN TESTS)", re.MULTILINE)
# Room for dozens of figures. Without a limit, printing in an endless loop would fill the marker's own memory.
MOST_CHARACTERS_SHOWN = 5_000_000


class RestartingExecute(Execute):
    """Restarts a kernel that dies, fills its memory or ignores an interrupt, where nbgrader would mark nothing."""

    memory_gigabytes = Integer(4, help="The most memory that a submission may take, on Linux.").tag(config=True)
    hidden_time_factor = Integer(
        5, help="A hidden check calls the answer more often than the visible one, and gets this many times as long."
    ).tag(config=True)

    def start_new_kernel(self, **options: Any) -> None:
        options["env"] = {**options.get("env", os.environ), **ONE_THREAD}
        if not self.log.isEnabledFor(logging.WARNING):  # then the kernel's own log is not wanted either
            options["stdout"] = options["stderr"] = subprocess.DEVNULL
        super().start_new_kernel(**options)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        cell.metadata.pop("tags", None)  # a check tagged skip-execution raises nothing, and would earn its marks
        if cell.cell_type == "code":
            cell.outputs = self._check(cell, index) if is_grade(cell) else self._run(cell, cell.source, index)
        return cell, self.resources

    def _check(self, cell: NotebookNode, index: int) -> list[NotebookNode]:
        """Run the check that the student saw, and then the hidden one on a clock of its own."""
        visible, *hidden = HIDDEN_CHECK_BEGINS.split(cell.source, maxsplit=1)
        if not hidden:
            return self._run(cell, visible, index)
        outputs = self._run(cell, f"{visible}pass", index)  # nbgrader would read a last line's value as a part mark
        if any(output.output_type == "error" for output in outputs):
            return outputs
        return outputs + self._run(cell, hidden[0], index, self.hidden_time_factor)

    def _run(self, cell: NotebookNode, code: str, index: int, time_factor: int = 1) -> list[NotebookNode]:
        """The outputs of `code`, run in the place of `cell`."""
        source, cell.source = cell.source, code
        self.timeout_func = lambda _: self.timeout and self.timeout * time_factor
        self._spoilt, self._characters_shown = False, 0
        self._limit_memory()
        try:
            self.execute_cell(cell, index)
        except (CellTimeoutError, DeadKernelError) as error:
            name, message = type(error).__name__, "the kernel stopped answering here, and was restarted"
            cell.outputs = [v4.new_output("error", ename=name, evalue=message, traceback=[f"{name}: {message}"])]
            self._spoilt = True
        if self._spoilt:
            self._restart()
        cell.source = source
        return cell.outputs

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *place: Any) -> NotebookNode | None:
        self._characters_shown += len(str(msg["content"]))
        if self._characters_shown > MOST_CHARACTERS_SHOWN and msg["msg_type"] != "error":
            return None
        return super().output(outs, msg, *place)

    def on_cell_executed(self, **details: Any) -> None:
        super().on_cell_executed(**details)
        reply = details["execute_reply"]["content"]
        # After `exit()` the kernel answers first and dies later, in the next exercise.
        exiting = any(payload["source"] == "ask_exit" for payload in reply.get("payload", []))
        self._spoilt = exiting or reply.get("ename") == "MemoryError"

    def _limit_memory(self) -> None:
        if sys.platform == "linux" and (process := getattr(self.km.provisioner, "process", None)):
            import resource

            if process.poll() is None:
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (self.memory_gigabytes * 2**30,) * 2)

    def _restart(self) -> None:
        self.kc.stop_channels()
        run_sync(self.km.restart_kernel)(now=True)
        self.start_new_kernel_client()
