"""The fast form of `training/reference.py`: one XLA program, what it is fed, and what it costs."""
