"""`tf`, imported on first use. That takes seconds, which reading a file or predicting should not cost."""

import importlib
import os
from typing import TYPE_CHECKING, Any

__all__ = ["tf"]


class _OnFirstUse:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # asked by tools that inspect a module's contents, not by our code
            raise AttributeError(name)
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")  # hides start-up chatter; errors still show
        value = getattr(importlib.import_module("tensorflow"), name)
        setattr(self, name, value)
        return value


if TYPE_CHECKING:
    import tensorflow as tf
else:
    tf = _OnFirstUse()
