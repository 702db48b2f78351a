"""The explorer's sentiment: its settings in the state, and the results derived from them."""
