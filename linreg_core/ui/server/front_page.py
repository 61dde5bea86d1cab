"""What a browser fetches first, changed so that it has something to show at once and the rest sooner."""

from pathlib import PurePosixPath

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from linreg_core.ui.server import assets, internals, navigation

# Shown until the page has content. Its style is inline, since nothing else has arrived yet.
_WAITING = """<div id="lab-waiting" role="status">Opening Linreg Lab…</div><style>
#lab-waiting { position: fixed; inset: 0; z-index: 999990; display: grid; place-content: center;
  font: 1.2rem system-ui, sans-serif; color: #17202b; background: #fcfcfa; }
@media (prefers-color-scheme: dark) { #lab-waiting { color: #e8edf3; background: #11161d; } }
body:has([data-testid="stElementContainer"], [role="dialog"]) #lab-waiting { display: none; }
</style>"""


class FrontPage:
    """Middleware, since Streamlit keeps these addresses for itself."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.base = f"{PurePosixPath('/', st.get_option('server.baseUrlPath'))}/".replace("//", "/")
        folder = f"./{assets.FOLDER}"
        head = f'<script type="module" async src="{folder}/main.js"></script>'
        head += f'<link rel="preload" as="script" href="{folder}/plotly.min.js">'
        # In the body, our styles come after those that Streamlit adds to the head, and so win.
        self.html = internals.front_page(head, f'{_WAITING}<link rel="stylesheet" href="{folder}/page.css">')

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http" and scope["method"] == "GET" and scope["path"].startswith(self.base):
            name = scope["path"].removeprefix(self.base)
            if name in ("", *navigation.ICONS):
                app = HTMLResponse(self.html, headers={"Cache-Control": "no-cache"})
            elif assets.is_streamlits(name):
                app = await assets.response(name, Request(scope))
        await app(scope, receive, send)
