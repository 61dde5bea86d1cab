"""What several formats need: the TensorFlow graph, plain layers, precision checks, zip and CSV."""
