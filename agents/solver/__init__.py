"""The exact solver, and what is built on it. Playing a solved policy does not load numba.

To compile a game, `information` finds each side's tree of decisions, `sequences` lays vectors out
over it, and `features` and `matrix` factor the payoffs. `reached` shortens one product with them.
`form` joins these, and `cfr` and `anytime` solve it with the loops in `kernels` and `sweeps`.
`solution` and `stored_solutions` keep that.
`policy` plays it, through `locating` and `resolve`, and `explain` and `check` analyse it.
`policy_strategy` and `network_strategy` turn any other policy into a vector, to be judged exactly.
`sampling` is another solver, for a game too large to compile, and gives a `bucket_strategy`.
"""
