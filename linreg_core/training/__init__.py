"""Dataset + Settings -> Run. Read `reference.py` first: it is the whole of gradient descent."""
