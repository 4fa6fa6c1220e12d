"""The data that each page is sent."""
