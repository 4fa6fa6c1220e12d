"""Counterfactual regret minimisation in sequence form, with alternating updates."""

from time import perf_counter

import numpy as np

from . import kernels
from .form import Evaluation, Profile, SequenceForm
from .variants import DEFAULT_VARIANT, VARIANTS


class Solver:
    """The regrets, strategies and averages of both sides. It uses no randomness."""

    def __init__(self, form: SequenceForm, variant: str = DEFAULT_VARIANT) -> None:
        self.form, self.variant, self.iterations = form, variant, 0
        self.seconds = 0.0  # spent iterating
        self.strategies = [sequences.uniform() for sequences in form.sequences]
        self.regrets = [np.zeros(sequences.size) for sequences in form.sequences]
        self.averages = [np.zeros(sequences.size) for sequences in form.sequences]

    def iterate(self, count: int = 1) -> None:
        form, rates = self.form, VARIANTS[self.variant].rates
        with form.lock:
            start = perf_counter()
            form.trees[1].realise(self.strategies[1])
            for _ in range(count):
                positive, negative, optimism, keep = rates(self.iterations + 1)
                for side, tree in enumerate(form.trees):
                    strategy = self.strategies[side]
                    form.multiply(side)
                    vectors = (tree.work, tree.scratch, strategy, self.regrets[side])
                    tree.up(kernels.learn, tree.links, *vectors, positive, negative, optimism)
                    tree.realise(strategy, self.averages[side], keep)
                self.iterations += 1
            self.seconds += perf_counter() - start

    def warm_up(self) -> None:
        """Load or compile every kernel, so that no iteration's time includes that."""
        tree, nothing = self.form.trees[0], self.regrets[0]
        tree.up.load(kernels.learn, tree.links, *(nothing,) * 4, 0.0, 0.0, 0.0)
        self.form.bounds((self.strategies[0], self.strategies[1]))

    def evaluate(self) -> Evaluation:
        return self.form.evaluate(self.profile())

    def profile(self) -> Profile:
        """The average strategies, which are what converges. Uniform before any iteration."""
        blue, red = self.form.sequences
        return blue.normalised(self.averages[0]), red.normalised(self.averages[1])
