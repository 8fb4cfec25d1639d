"""The one way to submit an input to a table, and what spans several tables: opening one, players, stats."""
