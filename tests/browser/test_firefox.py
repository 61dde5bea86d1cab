"""The main journey in a second browser."""

import time
import zipfile

import pytest

from tests.support.firefox import FIREFOX, firefox


@pytest.mark.skipif(not FIREFOX, reason="needs firefox-esr on PATH")
def test_from_a_drag_to_a_file_to_a_downloaded_model(server, tmp_path):
    (tmp_path / "houses.csv").write_text("area,price\n50,160\n60,190\n72,226\n90,280\n")
    with firefox(tmp_path) as tab:
        tab.open(server.url)
        tab.find('[data-epoch="200"] .lab-equation', "y = 0.212·x + 0.7734")
        tab.press(tab.find("[data-testid=stSliderThumbValue]", "0.1"), down=16)
        tab.mouse({"type": "pointerMove", "x": 90, "y": 0, "origin": "pointer", "duration": 200})
        tab.find("[data-dragged] .lab-equation", "It diverges")
        tab.release()
        tab.find("[data-testid=stAlert]", "Diverged")
        tab.click("button", "Find a good rate")
        tab.find("[data-testid=stAlert]", "Converged in one step")

        tab.click("header a", "Data")
        tab.find("[data-chart=scatter] .main-svg")
        tab.upload(tmp_path / "houses.csv")
        tab.find(".lab-terms", "price = 3·area + 10")
        for page, selector in (("Evaluate", "[data-chart=qq] .main-svg"), ("Compare", ".lab-sweep button")):
            tab.click("header a", page)
            tab.find(selector)
        tab.click("header a", "Train")
        tab.find(".lab-equation", "price = 3·area + 10")
        tab.click("button", "Download model")
        deadline = time.monotonic() + 30
        while not zipfile.is_zipfile(tmp_path / "model.keras") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert "config.json" in zipfile.ZipFile(tmp_path / "model.keras").namelist()
        assert tab.errors == []
