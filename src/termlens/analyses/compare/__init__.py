"""The explorer's compare: its settings in the state, and the results derived from them."""
