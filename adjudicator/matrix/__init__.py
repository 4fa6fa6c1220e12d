"""Reading and weighing the actions of a matrix game."""
