"""Invents labelled products of many kinds, each on the pages of a few shops. Start at `products.invent_products`."""
