"""File or generator -> table -> Dataset."""
