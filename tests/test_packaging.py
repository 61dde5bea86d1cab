import shutil
import subprocess
import sys
import urllib.request
import zipfile

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import CHROMIUM, final_equation, launch
from tests.support.server import ROOT, Server


def test_the_wheel_runs_the_same_app_outside_the_checkout(tmp_path):
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    source = shutil.copytree(
        ROOT,
        tmp_path / "source",
        ignore=shutil.ignore_patterns(".git", ".venv", "build", "tests", "*.egg-info"),
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source],
        check=True,
        capture_output=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"linreg_core"}
    package = [
        path for path in (source / "linreg_core").rglob("*") if path.is_file() and path.suffix != ".pyc"
    ]
    assert {path.relative_to(source).as_posix() for path in package} <= set(names)

    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel],
        check=True,
        capture_output=True,
    )
    command = [sys.executable, site / "bin/linreg-lab", "--no-browser", "--port"]
    with Server(command, cwd=tmp_path, PYTHONPATH=str(site)) as server, sync_playwright() as playwright:
        listening = [
            c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        page = launch(playwright).new_page()
        page.goto(f"{server.url}/compare")
        page.get_by_role("button", name="Use this run").first.click()
        expect(page.get_by_role("button", name="Download model")).to_be_visible()
        assert final_equation(page).startswith("y = 0.212·x")
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(252, 252, 250)")
        asset = urllib.request.Request(
            f"{server.url}/any/base/linreg-assets/0/plotly.min.js", headers={"Accept-Encoding": "gzip"}
        )
        headers = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asset).headers
        assert headers["Content-Encoding"] == "gzip" and "immutable" in headers["Cache-Control"]
