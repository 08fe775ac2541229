"""The kinds of object that ship with a trained model."""
