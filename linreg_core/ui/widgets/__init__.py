"""Small controls that any page can use."""
