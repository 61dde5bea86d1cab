"""Driving the pages without a browser."""

import time


def settled(app, seconds=60):
    """Ask for news, as a browser would. On a busy machine even short work may first show its progress."""
    deadline = time.monotonic() + seconds
    while app.get("progress"):
        assert time.monotonic() < deadline, "The page's work did not end."
        time.sleep(0.05)
        app.run()
    return app
