"""A training run of any learner: its folder, its checkpoints and its log."""
