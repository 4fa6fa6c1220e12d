version: 1
learner: examples.reinforce:Config
scenario: drill
iterations: 500
