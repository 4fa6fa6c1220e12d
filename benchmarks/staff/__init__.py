"""The staff: its critique, its pace and its policy."""
