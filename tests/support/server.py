"""Starting the real server on loopback. Shared by the tests and the benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
# With the options that Streamlit Community Cloud's docs say it sets.
CLOUD = [
    *(sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"),
    *("--client.showErrorDetails=false", "--runner.fastReruns=true", "--server.runOnSave=true"),
    *("--server.enableXsrfProtection=true", "--browser.gatherUsageStats=true", "--server.port"),
]


def private_mb(server):
    """Without the libraries that are mapped from disk, which the system can drop and read again."""
    memory = psutil.Process(server.process.pid).memory_info()
    return (memory.rss - memory.shared) / 2**20


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(url, process, seconds=90):
    deadline = time.monotonic() + seconds
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return opener.open(url, timeout=seconds).close()
        except OSError:
            time.sleep(0.05)
    raise RuntimeError(f"{url} did not come up")


class Server:
    """`streamlit run app.py`, or another `command` that takes the port as its last argument."""

    def __init__(self, command=None, base="", cwd=ROOT, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/{base}".rstrip("/")
        streamlit = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
        self.command = [
            *(command or [*streamlit, f"--server.baseUrlPath={base}", "--server.port"]),
            str(self.port),
        ]
        self.cwd, self.environment = cwd, environment

    def start(self):
        self._folder = tempfile.TemporaryDirectory()
        self.temporary = Path(self._folder.name, "tmp")
        self.temporary.mkdir()
        self._log = Path(self._folder.name, "log")
        environment = os.environ | {"TMPDIR": str(self.temporary), "PYTHONUNBUFFERED": "1"} | self.environment
        began = time.monotonic()
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.cwd, env=environment, stdout=log, stderr=log
            )
        try:
            wait_until_up(f"{self.url}/_stcore/health", self.process)
        except RuntimeError as error:
            error.add_note(self.log)
            self.stop()
            raise
        self.start_seconds = time.monotonic() - began
        return self

    @property
    def log(self):
        return self._log.read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
