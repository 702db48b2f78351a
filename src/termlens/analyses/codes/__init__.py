"""The explorer's codes: its settings in the state, and the results derived from them."""
