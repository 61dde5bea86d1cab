"""What several formats need: the TensorFlow graph, precision checks, zip and CSV."""
