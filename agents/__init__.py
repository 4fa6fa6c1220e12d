"""Policies for either side, behind one interface."""
