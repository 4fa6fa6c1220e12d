"""Who is in the class, and how each of them did."""
