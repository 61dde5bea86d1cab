from linreg_core.errors import InputError

__all__ = ["InputError"]
