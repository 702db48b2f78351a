"""The explorer's topics: its settings in the state, and the results derived from them."""
