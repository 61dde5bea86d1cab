"""Dataset + Settings -> Run. Read `loop.py` first: it is the whole of gradient descent."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")  # TensorFlow's start-up chatter; errors still show
