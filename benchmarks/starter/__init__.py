"""How the starter is made, and how faithful it is."""
