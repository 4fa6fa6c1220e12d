{version: 1, learner: psro, scenario: scenario.yaml, seed: 0, iterations: 4, evaluations: 2,
checkpoint_seconds: 0.0, weights: nash, learned_responses: null}
