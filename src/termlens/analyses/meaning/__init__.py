"""The sentence model: turning it on, and pinning it in the project."""
