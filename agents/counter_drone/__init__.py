"""The counter-drone game's explainable solver, `doctrine-cfr`, and the advice that it gives."""
