"""The project file: what it holds, how it opens on a table, and how it is kept up to date."""
