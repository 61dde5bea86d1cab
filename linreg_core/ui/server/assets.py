"""Scripts and styles, ours and Streamlit's, served compressed and cacheable under any base path."""

import asyncio
import base64
import gzip
import hashlib
from functools import cache
from importlib import metadata, resources

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from linreg_core.figures.svg import PALETTE
from linreg_core.ui.server import internals
from linreg_core.ui.server.paths import STATIC

_TYPES = {"js": "text/javascript", "css": "text/css"}
OWN = {
    path.relative_to(STATIC).as_posix(): path.read_bytes()
    for path in sorted(STATIC.rglob("*"))
    if path.suffix[1:] in _TYPES
}
OWN["charts.css"] = PALETTE.encode() + OWN["charts.css"]
_VERSION = hashlib.sha256(b"".join([*OWN.values(), metadata.version("plotly").encode()])).hexdigest()[:12]
_LIBRARIES = {
    "plotly.min.js": resources.files("plotly").joinpath("package_data/plotly.min.js"),
    **internals.scripts_and_styles(),  # Streamlit would send 3 MB of these as they are
}

FOLDER = f"linreg-assets/{_VERSION}"


@cache
def gzipped(name: str) -> bytes:
    return gzip.compress(OWN[name] if name in OWN else _LIBRARIES[name].read_bytes(), 6)


@cache
def image(name: str) -> str:
    """As an address that holds the picture. Given a path, Streamlit would read the file on every rerun."""
    return f"data:image/svg+xml;base64,{base64.b64encode((STATIC / name).read_bytes()).decode()}"


def compress_the_largest() -> None:
    for name in _LIBRARIES:
        if name.startswith(("plotly", "static/js/index.")):
            gzipped(name)


def is_streamlits(name: str) -> bool:
    return name.startswith("static/") and name in _LIBRARIES


async def response(name: str, request: Request) -> Response:
    """Every name holds a version, so a browser may keep the file for good."""
    if name not in OWN and name not in _LIBRARIES:
        return Response(status_code=404)
    body = await asyncio.to_thread(gzipped, name)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        body = await asyncio.to_thread(gzip.decompress, body)
    return Response(body, headers=headers, media_type=_TYPES[name.rpartition(".")[2]])


async def _serve(request: Request) -> Response:
    return await response(request.path_params["name"], request)


ROUTE = Route("/{base:path}linreg-assets/{version}/{name:path}", _serve)
