"""The Replay screen in Chromium, on a trace of 16 million events beside the textbook tree."""

import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Measurement
from playwright.sync_api import Browser, Page, sync_playwright

import treeviz

STEPS, SEEKS = 300, 100

# Milliseconds from each action until its step is drawn and laid out. A null presses the Right key; a number seeks.
TIME_ACTIONS = """async (actions) => {
  const counter = document.querySelector("#step"), scrubber = document.querySelector(".player input");
  const times = [];
  for (const step of actions) {
    await new Promise((resolve) => setTimeout(resolve, 30));
    const start = performance.now();
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => (observer.disconnect(), resolve()));
      observer.observe(counter, { attributeFilter: ["data-step"] });
      const key = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
      if (step === null) document.body.dispatchEvent(key);
      else (scrubber.value = step), scrubber.dispatchEvent(new Event("input"));
    });
    document.querySelector(".tree svg").getBBox();
    times.push(performance.now() - start);
  }
  return times;
}"""


@contextmanager
def viewing(browser: Browser, trace: Path) -> Iterator[tuple[Page, float, int]]:
    """The page, the seconds from the command to its first picture, and the server's process."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    start = time.perf_counter()
    command = [sys.executable, "-m", "treeviz", "view", str(trace), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(next(word for word in server.stdout.readline().split() if word.startswith("http")))
            page.wait_for_selector('#step[data-step="0"]', timeout=120_000)
            yield page, time.perf_counter() - start, server.pid
        finally:
            page.close()
            server.terminate()


def peak_megabytes(process: int) -> float:
    """Linux only."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def measure(depth: int = 7) -> list[Measurement]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        textbook, large = Path(folder, "textbook.tvz"), Path(folder, "kalah.tvz")
        treeviz.search("[[3,12,8],[2,4,6],[14,5,2]]", output=textbook)
        events = treeviz.search("kalah", f"minimax:depth={depth}", output=large).trace.steps
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        small_seconds = []
        for _ in range(2):
            with viewing(browser, textbook) as (_, seconds, _):
                small_seconds.append(seconds)
        with viewing(browser, large) as (page, seconds, server):
            seeks = page.evaluate(TIME_ACTIONS, random.Random(1).sample(range(events - STEPS), SEEKS))
            steps = page.evaluate(TIME_ACTIONS, [None] * STEPS)
            page.wait_for_selector(".replay button.chip", timeout=300_000)
            memory = peak_megabytes(server)
    size = f"{events / 1e6:.0f} M events"
    return [
        Measurement(f"Replay, first picture, {size}", seconds, "s", "1 s more", min(small_seconds), "textbook tree"),
        Measurement(f"Replay, a step (median), {size}", statistics.median(steps), "ms", "16 ms"),
        Measurement(f"Replay, a seek (95th percentile), {size}", statistics.quantiles(seeks, n=20)[-1], "ms", "100 ms"),
        Measurement(f"Replay, the server's peak memory, {size}", memory, "MB", "1,000 MB"),
    ]
