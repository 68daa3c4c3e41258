"""The system's Firefox, driven through its own Marionette protocol. Playwright drives only its patched builds."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.server.harness import eventually

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to an element.


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self.ask("NewSession", timeouts={"implicit": 60_000})

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def find(self, selector):
        """Waits for it to appear."""
        return self.ask("FindElement", using="css selector", value=selector)[ELEMENT]

    def click(self, selector):
        self.ask("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.ask("ElementSendKeys", id=self.find(selector), text=text)

    def wait_for(self, selector, text):
        script = "return document.querySelector(arguments[0])?.innerText.includes(arguments[1])"
        eventually(lambda: self.ask("ExecuteScript", script=script, args=[selector, text]))

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))


@contextmanager
def running_firefox(executable, profile, downloads):
    settings = {"marionette.port": 0, "browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    profile.mkdir()
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in settings.items()))
    command = [executable, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = eventually(lambda: (file := profile / "MarionetteActivePort").exists() and file.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
