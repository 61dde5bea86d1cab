"""The stated limits on input. docs/data.md lists them for users."""

MAX_FILE_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_TERMS = 200
MAX_CATEGORIES = 100
