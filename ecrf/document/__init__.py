"""Files as text, and the blocks in them. Nothing here knows of labels."""
