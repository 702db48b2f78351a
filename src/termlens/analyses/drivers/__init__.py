"""The explorer's drivers: its settings in the state, and the results derived from them."""
