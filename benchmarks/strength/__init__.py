"""How strong and how quick the computer players are."""
