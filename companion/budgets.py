"""How hard the package searches. Every number that trades time for thoroughness is here, with its reason.

Seconds are nominal: a formula in the size of the game, and never a clock, so one seed gives one result anywhere.
"""

from companion.nash import Budget

# ---- The producers' game


# ---- The click-bandit

# The price of a run. A round of the compiled loop is the unit, and the rest are measured in such rounds.
ARMS_ROUND_SECONDS = 1e-8
ARMS_PLAIN_ROUND = 400  # a mechanism that is not compiled is this much slower
ARMS_SAMPLED_REWARD = 4  # one reward from a market's own sampler
ARMS_RUN_START = 1000  # making a fresh state
ARMS_FAST_ROUND, ARMS_FAST_START = 0.02, 500  # a fast path leaps over most rounds

# Runs. A thousand give a payoff to 3% of its scatter between runs.
ARMS_ESTIMATE = Budget(seconds=2, least=10, most=1000)
ARMS_CURVE_THINNING = 4  # a curve's points share their luck, so its shape shows in a quarter of the runs
ARMS_SOLVE = Budget(seconds=20, least=20, most=1000)  # it sets `runs`; below the most, the tolerance widens
ARMS_SOLVE_RUNS = 25  # about how many runs a solve gives each arm for one of `runs`, deviations included
ARMS_BATCH = Budget(seconds=0.5, least=1, most=10**9)  # between chances to show progress or be interrupted
ARMS_FEWEST_RUNS = 4  # in any step of a search; the replicates need two halves

# Best responses.
ARMS_PILOT_THINNING = 10  # a check's pilot only picks a rate, which is then judged on all the runs
ARMS_RATES_ABOVE = 8  # from the target up to 1, where the best rate usually is
ARMS_SHARES_BELOW = (0.3, 0.6, 0.85)  # of the way from the lowest rate worth trying up to the target
ARMS_SCANNED_RATES = 33  # the even grid on which a payoff that may jump is searched
ARMS_EXACT_RATES = 1025  # the same where payoffs are exact, and so cheap
ARMS_LANDMARKS = 12  # rates that a mechanism mentions; a longer array is data, not thresholds
ARMS_RIVALS = 3  # the strongest rivals, at whose rates a payoff may jump
ARMS_ZOOMS_ROUGH, ARMS_ZOOMS_SMOOTH, ARMS_ZOOMS_JUMPY = 1, 2, 4  # each trebles the precision; a jump needs most

# The rates that every check tries beside the pilot's, so that its verdict does not hang on the pilot's luck.
ARMS_CHECK_NEARBY = (-3, -1, 1, 3)  # about the arm's own rate, in units of `rate_noise`
ARMS_CHECK_BELOW = (0.5, 0.9)  # shares of the target
ARMS_CHECK_ABOVE = (0, 0.25, 0.5, 0.75)  # shares of the way from the target to 1

# The seasons of a solve. The first few search all rates, roughly, to find the right hill.
ARMS_WIDE_STEPS, ARMS_WIDE_THINNING = (1.0, 0.7, 0.5, 0.5), 40
# Each later season's runs, as a multiple of `runs`, and its step. Weak arms overreact to each other, since each would
# like to outlast the rest, so the last steps are short. They also average about seven seasons' noise.
ARMS_APPROACH = [(1 / 16, 0.6)] * 6 + [(1 / 8, 0.5), (1 / 4, 0.4), (1 / 4, 0.33)]
ARMS_SETTLING = [(multiple, 0.25) for multiple in (1 / 2, 1, 2, 4) for _ in range(4)]
ARMS_SEASON_RUNS = 10  # about how many runs each arm needs for one of a season's
ARMS_PRECISION = 0.01  # the noise in the regret at which the seasons stop; it is overstated, so results agree to 3%
ARMS_LEAST_SECONDS = 0.8  # spent on seasons in any case, since the noise is itself only estimated
ARMS_MOST_SECONDS = 10  # half of a solve's time; the rest is left for the check
ARMS_REPLICATES = 8  # enough to know the solver's noise to about a quarter
ARMS_RESTARTS = 2  # searches from a failed check's deviation; each costs as much as the first
ARMS_EXACT_SEASONS = 20  # undamped best responses that have not come to rest by then are taken to cycle

# The edges of `regret_range`.
ARMS_EDGE_SWEEPS = 3  # one arm's move shifts what the others can get away with
ARMS_EDGE_FINER = 6  # rates in the gap where passing ends
ARMS_EDGE_COMPARED = 5  # rates whose regret is simulated, for each arm and sweep
ARMS_EDGE_THINNING = {"clicks": 20, "passing": 4, "regret": 2}  # a scale needs fewer runs than a choice does
