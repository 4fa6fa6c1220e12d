"""Who plays a side: a person, a partner, the language model, or a stand-in for the solver."""
