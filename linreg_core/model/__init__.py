"""What a fitted model is: its terms, the one expression that predicts, and the equation on screen."""
