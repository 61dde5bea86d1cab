"""Finds the packages. Everything else about the build is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

# These folders move inside the package when it is installed; see linreg_core/ui/server/paths.py.
MOVED = {"linreg_core.pages": "pages", "linreg_core.config": ".streamlit"}

setup(
    packages=[
        *find_namespace_packages(include=["linreg_core", "linreg_core.*"], exclude=["*.__pycache__"]),
        *MOVED,
    ],
    package_dir=MOVED,
)
