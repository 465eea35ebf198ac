"""The app as a process, and a listener's moves in Chromium."""

import os
import socket
import subprocess
import sys
import time

import requests
from playwright.sync_api import expect


class App:
    def __init__(self, log, *arguments, program=("-m", "tarab"), **environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.log = f"http://127.0.0.1:{self.port}", log
        self._command = [
            sys.executable,
            "-P",
            *program,
            *map(str, arguments),
            "--port",
            str(self.port),
            "--no-browser",
        ]
        self._environment = os.environ | environment
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        for _ in range(600):
            assert self._process.poll() is None, self.log.read_text()
            try:
                if requests.get(f"{self.url}/_stcore/health", timeout=90).ok:
                    return
            except requests.ConnectionError:
                time.sleep(0.1)
        raise TimeoutError(self.log.read_text())

    def kill(self):
        self._process.kill()
        self._process.wait()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def settle(page):
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    expect(page.locator('[data-stale="true"]')).to_have_count(0)


def join(page, url, name):
    page.goto(url)
    page.get_by_label("Your name or nickname").fill(name)
    button(page, "Start listening").click()


def at_excerpt(page, number):
    expect(page.get_by_text(f"Excerpt {number} of 10", exact=True)).to_be_visible()
    settle(page)


def rate(page, energy="Energetic", mood="Positive", word="Joy"):
    page.get_by_text(energy, exact=True).click()
    page.get_by_text(mood, exact=True).click()
    button(page, word).click()
