"""Where the app's files are. A wheel carries the pages and the configuration inside the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_INSTALLED = (_PACKAGE / "pages").is_dir()

PAGES = _PACKAGE / "pages" if _INSTALLED else _PACKAGE.parent / "pages"
CONFIG = (_PACKAGE / "config" if _INSTALLED else _PACKAGE.parent / ".streamlit") / "config.toml"
STATIC = _PACKAGE / "ui" / "charts" / "static"
