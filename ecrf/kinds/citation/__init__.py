"""References, as reference lists print them."""
