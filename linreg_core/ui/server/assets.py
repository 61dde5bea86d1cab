"""The player's files and plotly.js, served compressed and cacheable under any base path."""

import gzip
import hashlib
from functools import cache
from importlib import metadata, resources

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from linreg_core.figures.svg import PALETTE
from linreg_core.ui.server.paths import STATIC

_TYPES = {"js": "text/javascript", "css": "text/css"}
_OWN = {
    path.relative_to(STATIC).as_posix(): path.read_bytes()
    for path in sorted(STATIC.rglob("*"))
    if path.suffix[1:] in _TYPES
}
_OWN["charts.css"] = PALETTE.encode() + _OWN["charts.css"]
_VERSION = hashlib.sha256(b"".join([*_OWN.values(), metadata.version("plotly").encode()])).hexdigest()[:12]

FOLDER = f"linreg-assets/{_VERSION}"


@cache
def contents() -> dict[str, tuple[bytes, bytes]]:
    """Each file as it is, and gzipped."""
    plotly = resources.files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    return {name: (body, gzip.compress(body, 6)) for name, body in {**_OWN, "plotly.min.js": plotly}.items()}


async def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in contents():
        return Response(status_code=404)
    compressed = "gzip" in request.headers.get("accept-encoding", "")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    headers |= {"Content-Encoding": "gzip"} if compressed else {}
    return Response(contents()[name][compressed], headers=headers, media_type=_TYPES[name.rpartition(".")[2]])


ROUTE = Route("/{base:path}linreg-assets/{version}/{name:path}", _serve)
