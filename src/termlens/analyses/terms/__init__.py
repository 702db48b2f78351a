"""The explorer's terms: its settings in the state, and the results derived from them."""
