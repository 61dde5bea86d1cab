"""Firefox through WebDriver BiDi. Playwright drives only its own build of Firefox."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    def __init__(self, socket):
        self.socket, self.sent, self.errors = socket, 0, []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]
        self.call(
            "browsingContext.setViewport", context=self.context, viewport={"width": 1366, "height": 768}
        )

    def call(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(60))).get("id") != self.sent:
            if answer["params"].get("level") == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def wait_for(self, expression):
        """The first result that is neither false nor null."""
        for _ in range(300):
            done = self.call(
                "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
            )
            if (result := done.get("result", {})).get("value"):
                return result
            time.sleep(0.1)
        raise AssertionError(f"Never true: {expression}")

    def find(self, selector, text=""):
        found = f"[...document.querySelectorAll({selector!r})].find((e) => e.textContent.includes({text!r}))"
        return {"sharedId": self.wait_for(found)["sharedId"]}

    def mouse(self, *actions):
        self.call(
            "input.performActions",
            context=self.context,
            actions=[{"type": "pointer", "id": "mouse", "actions": actions}],
        )

    def press(self, element, down=0):
        origin = {"type": "element", "element": element}
        self.mouse(
            {"type": "pointerMove", "x": 0, "y": down, "origin": origin}, {"type": "pointerDown", "button": 0}
        )

    def release(self):
        self.mouse({"type": "pointerUp", "button": 0})

    def click(self, selector, text=""):
        self.press(self.find(selector, text))
        self.release()

    def upload(self, path):
        self.call(
            "input.setFiles", context=self.context, element=self.find("input[type=file]"), files=[str(path)]
        )


@contextmanager
def firefox(folder):
    """Its profile and its downloads are in `folder`."""
    (profile := folder / "profile").mkdir()
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    )
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with (
        (folder / "firefox.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            for _ in range(600):
                if found := re.search(r"ws://127\.0\.0\.1:\d+", (folder / "firefox.log").read_text()):
                    break
                time.sleep(0.1)
            with connect(f"{found[0]}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
