"""Records demo.gif from the real app: python -m docs.make_demo"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.browser import LAPTOP, launch, player, retrain
from tests.support.server import Server

EPOCHS = [*range(24), *range(24, 60, 3), *range(60, 201, 20)]


def play(page):
    for epoch in EPOCHS:
        page.get_by_label("Position in the run").fill(str(epoch))
        page.evaluate("document.activeElement.blur()")
        yield Image.open(io.BytesIO(page.screenshot())).convert("RGB").resize((1024, 576), Image.LANCZOS)


if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        page = launch(playwright).new_page(**LAPTOP)
        page.goto(server.url)
        player(page).wait_for()
        frames = list(play(page))
        page.get_by_role("combobox", name="Optimizer").click()
        retrain(page, page.get_by_role("option", name="Adam", exact=True).click)
        page.mouse.move(0, 0)
        frames += play(page)
    palette = frames[-20].quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=5)
    # It opens on a finished fit, for viewers that show only the first frame.
    first, *rest = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in [frames[-1], *frames]
    )
    pauses = [1_200, *([500] + [110] * (len(EPOCHS) - 2) + [900]) * 2]
    first.save(
        Path(__file__).with_name("demo.gif"), save_all=True, append_images=rest, duration=pauses, loop=0
    )
