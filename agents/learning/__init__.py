"""What the learners are made of. Importing a learner's settings loads neither torch nor Ray."""
