import statistics
import threading
import time

import psutil


def once(work):
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1e3


def median_ms(work, repeats=15):
    """The median of warm runs. Slow work is repeated less."""
    first = once(work)
    return statistics.median(once(work) for _ in range(repeats if first < 1_500 else 1))


def peak_mb(work, process=None):
    """The highest resident memory while `work` runs, above what it was before."""
    process, done = process or psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch():
        while not done.wait(0.002):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
    finally:
        done.set()
        watcher.join()
    return (max(samples) - samples[0]) / 2**20


def wait_until_idle(process):
    """A new server goes on compiling for some seconds after it is healthy."""
    while process.cpu_percent(1) > 10:
        pass


def report(name, *cells):
    print(
        f"{name:<58}", *(f"{cell:>10,.1f}" if isinstance(cell, float) else cell for cell in cells), flush=True
    )
