"""The product kind: reads a shop's page into an offer, with the product's name, brand, codes, price and stock."""
