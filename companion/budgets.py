"""How hard the package searches. Every number that trades time for thoroughness is here, with its reason.

Seconds are nominal: a formula in the size of the game, and never a clock, so one seed gives one result anywhere.
"""

from companion.nash import Budget

# ---- The producers' game

# What work is taken to cost. These were measured once, and only their ratios matter much.
PLAIN_ROUND = 2e-5  # one round of a rule in plain Python
COMPILED_ROUND = 5e-7
BRANCH = 6e-5  # copying a state, to follow one more history
CALL = 1e-4  # what any short stretch of NumPy costs, however small its arrays
ENTRY = 3e-8  # one entry of an array through a softmax and its slope

# Exact or simulated. Past these sizes, following every history takes longer than simulating to three digits.
MOST_BRANCHES = 1500
MOST_REPLAYED_ROUNDS = 300_000  # LinEXP3's kernel replays histories far faster

# Simulation.
ESTIMATE_RUNS = Budget(0.5, least=16, most=20_000)  # a call still feels instant; the most gives an error under 1%
SEARCH_RUNS = Budget(0.25, least=16, most=20_000)  # a search repeats this some dozens of times
PILOT_SHARE = 1 / 4  # of the runs, for a gradient or a choice among a few plans: errors there are second-order
ROUGH_SHARE = 1 / 8  # for ranking dozens of deviations, most of which lose by far
LEAST_PILOT_RUNS = 8  # fewer often hold no run in which the producer is seen
FINALISTS = 4  # each widens the confidence bound and costs a full set of runs
ASCENT_STEPS = (1, 0.6, 0.5, 0.5, 1 / 3, 1 / 4)  # close in, then average the noise away
FEELING_STEPS = 4  # for each of those, where they would overshoot
FAR_ASCENT_STEPS = ASCENT_STEPS[:3]  # enough to tell one hill from another
NOISY_STEPS = (1, *[0.5] * 5, *(1 / count for count in range(2, 16)))  # the same for all producers at once
FELT_SEASONS = 60  # the same where they overshoot; the strides have by then shrunk to the noise
REFINING_STEPS = NOISY_STEPS[6:12]  # a near miss needs only the averaging
SCOUTING_RUNS = 400  # EvidenceScreen: enough to tell one hill from another
SCOUTED_STOPS = 8  # rounds in which to try giving up; a climb does the rest
SCREEN_SLOPE_SECONDS = 0.02  # allows 50 steps a climb, after which the noise in the runs matters more
SCREEN_IMPROVEMENTS = 8  # moves to the deviation that a check found; one or two are usual

# Climbing.
LONGEST_SLOPE_SECONDS = 20  # for all producers together; beyond it a solve would take hours, and is refused
CLIMB_STEPS = Budget(1, least=4, most=300)  # a smooth payoff converges in a few dozen
CLIMBS = Budget(0.1, least=2, most=100)  # openings that are climbed; the rest are only evaluated
COURTED_TASTES = 3  # the commonest, since a specialist in a rare one earns least
RIVALS = 6  # whose strategies a search starts from, spread from least to most effort
REPAIRS = 2  # rounds with the worst first-order conditions; a climb mends the rounds after them too
LATE_START_FADE = 0.1  # a climb no longer feels rounds that discounting has shrunk this far
LATE_STARTS = 6  # at most, however long the game
RESPONSE_BLINDNESS = 1e-3  # the same for a best response, which must be right in every round

# Jumps.
PLANS = Budget(20, least=600, most=17_000)  # what the banks of planted plans in the tests need
BASE_PLANS, PLANS_AN_ENTRY, FEWEST_PLANS = 2200, 280, 3600  # a small game needs fewer, as passes grow with its size
# The parts of those plans. What one stage leaves over goes to the later ones.
OWN, STEADY, TIMED, GRAFTING, CHEAPENING, LATE, POLISHING = 0.06, 0.12, 0.12, 0.4, 0.2, 0.08, 0.06
JUMP_STARTS, STEADY_STARTS = 6, 2  # one for each thrift and a runner-up; and the two best of the steady plans
GRAFTS_AHEAD = 4  # the spare plans are shared among so many starts, since most finish early
FEWEST_STRENGTHS, MOST_STRENGTHS = 3, 60  # at which a plan is scanned; the most find a band 3% wide
FINELY_SCANNED, FINE_SCAN, COARSE_SCAN = 3, 2, 0.4  # the likeliest plans get five times the strengths of the rest
SCAN_OVERRUN = 3  # times its share that one plan may take, while it bisects onto a jump
BURST_POSTS, BURST_STRENGTHS = 2, 8  # few, since each is tried in every round
LATE_SWITCHES = 8  # starts of a winning plan's spurts, at which to switch to it
CHEAPENED = 3  # each takes several passes over the plan
JUMP_RUNS, MOST_JUMP_RUNS = 16, 64  # for each producer and in all, behind every plan where payoffs are simulated
GROUPS = 31  # every group of up to five tastes
TOPICS = 8  # tried one by one, the commonest first
MIXTURES = 200  # random directions; in two dimensions they lie about half a degree apart
MENTIONS = 12  # levels, posts and plans taken from the rule itself; few rules have more settings
BURST_ROUNDS = 24  # in longer games, bursts and stops are tried in a selection of rounds

# Equilibria.
SEASONS = Budget(1.5, least=20, most=600)  # half steps converge in about 30, or slowly near the edge of stability
SWEEPS = 4  # of best responses in turn, which past this mostly cycle
PUNISHMENT_SWEEPS = 8  # these are quick, and one producer's leaving can set off another's
FEWER_STAYERS = 4  # counts of staying producers to try, down from the most that break even

# Contests. A plan's price is that of looking up its score for each round and user.
LOOKUP = 1e-7
QUICK_STARTS = Budget(0.002, least=2, most=45)  # new starts in a step of the mixed solver; the next step has others
THOROUGH_STARTS = Budget(0.02, least=2, most=450)  # before it stops, and in a check
LATE_CHANGES = Budget(0.02, least=2, most=2000)  # pairs of an own plan and a later round from which to change it
ALL_LATE_ROUNDS, RATE_PEAKS = 200, 24  # in a longer game only some rounds are tried, with those before so many peaks
LATE_WAYS = Budget(0.05, least=1, most=5)  # to go on from each: carrying on, giving up, and other plans
GRID_CHANGES = 30  # the grid's best changes of plan, which are then climbed
SCOUTING_STEPS, QUICK_STEPS, THOROUGH_STEPS, POLISHING_STEPS = 3, 10, 30, 500  # of a climb
QUICK_LATE_SHARE = 1 / 8  # of the late changes, in a step of the mixed solver
OWN_STARTS = Budget(0.05, least=60, most=1000)  # plans in use that are climbed too, the likeliest first
FIRST_PLANS = 12  # on each list; the first few steps replace them
NEWCOMERS, GROWTH = 30, 1 / 4  # plans added in one step, or this share of a long list; more only slow Newton's method
CONTEST_STEPS, CONTEST_SECONDS = 300, 120  # ten to thirty steps are usual; linear cost can take over a hundred
PLAN_PAIR, CLASS_PAIR = 3e-11, 1e-8  # what a step of Newton's method costs, for each node
NODES_A_SCORE = 32  # about the fewest that the quadrature spends
RESTRICTED_ENTRIES = 40_000_000  # plans × nodes, in each of four arrays: 1.3 GB
FULL_SEASONS, HALF_SEASONS = 10, 60  # at a low rate, each full step to the first-order conditions gains a digit
QUADRATURE_ENTRIES = 200_000_000  # for one profile: 1.6 GB

# Mixtures under any rule, from a table of payoffs.
MOST_MIXERS, MOST_MIXED_ROUNDS = 3, 12  # the table has an axis for each producer, and plans multiply with the rounds
MIXING_SECONDS = 150  # for the table and the replies together; then the closest mixture is checked, and that is all
FAILED_CHECK_SECONDS = 15  # of those, for the search in a check, so that few checks can fail
TABULATED_STEPS = 60  # ten are usual, and thirty are rare
MOST_TIE_WORTH = 10  # tolerances. Where winning a tie is worth more, plans only outbid each other hair by hair
GLANCE_PLANS = 400  # in the search for jumps, where a climb has already refuted a pure candidate
STACKING_SAVES = 10  # times, for a compiled rule, whose time otherwise goes on the NumPy around it
QUICK_CLIMBS, THOROUGH_CLIMBS = 8, 16  # in a reply, and in the last before a check
QUICK_REPLY, THOROUGH_REPLY = (24, 4), (36, 6)  # the rivals' draws that stand in for all, and a climb's steps
VARIATIONS_A_CLIMB = 2  # evaluating one costs far less than a single step
REFUTATIONS = 4  # the latest checks, whose deviations each reply tries again
MIXING_RUNS = (1 / 4, 1, 4, 16)  # by simulation: each stage's multiple of the usual runs, which halves the noise
NOISY_TABULATED_STEPS = 12  # in each stage
USUAL_REPLIES = 30  # in all stages. If the time would not cover them, the search is not begun

# The check of such a mixture.
CHECK_DRAWS, JUMP_DRAWS = 40, 4  # of the rivals, that stand in for all: in a climb, and in the search for jumps
CHECK_STEPS = Budget(0.3, least=6, most=30)  # of each climb; the best is then finished against all the draws
CHECK_CLIMBS = Budget(4, least=16, most=48)  # a mixture leaves about one hill for each of its plans
MIXED_JUMP_PLANS = Budget(3, least=600, most=17_000)
JUDGED_PLANS, POLISHED_PLANS, POLISHING_PLANS = 6, 2, 200  # judged on all the draws; moved onto jumps; tried for each
MIXED_ASCENT_STEPS = (0.4, 0.3, 0.25, 0.2, 0.15)  # by simulation. Where rivals mix, a full step overshoots
CLOSE_RUNS = 4  # times the usual, to compare plans that earn nearly the same
TIES = Budget(2, least=3, most=1000)  # rivals' plans to outbid by a hair, the likeliest first

# Grids, whose size is limited by memory: about 100 MB.
GRID_STATES = 12_000_000
GRID_SHARES = 60_000_000  # states × users, a second's work
SURVIVAL_VALUES = 20_000_000
EFFORT_POINTS = tuple(2**power for power in range(6, 18))  # refined until the bound on their loss is small enough
SURVIVAL_POINTS = tuple(4**power for power in range(4, 9))

# ---- Rules that ask for `rng`, in either game. Seconds, like the rest.

RNG_START = 5e-5  # making a run's generator, and handing it to compiled code
COMPILED_SAMPLE, PLAIN_SAMPLE = 3e-8, 1e-6  # one beta variate; a rule is taken to draw one a player in each round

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
ARMS_BATCH = Budget(seconds=0.05, least=1, most=10**9)  # between chances to show progress or be interrupted
ARMS_COMPARISON = Budget(seconds=1, least=20, most=5000)  # of a declared `expect` with the loop, for each profile
ARMS_FEWEST_RUNS = 4  # in any step of a search; the replicates need two halves

# Best responses.
ARMS_PILOT_THINNING = 10  # a check's pilot only picks a rate, which is then judged on all the runs
ARMS_RATES_ABOVE = 8  # from the target up to 1, where the best rate usually is
ARMS_RARE_MULTIPLES = (1.03, 1.1, 1.2, 1.4, 1.7, 2.2, 3, 5, 10)  # of a low target; each gap is about half as wide again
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

# Mixtures among arms.
ARMS_MIXING_SECONDS = 60  # for the table and the replies together
ARMS_EXPECT_SECONDS = 2e-5  # one call of a declared `expect`
ARMS_ESTIMATES = 16  # of a curve, each against every draw of the rivals; their scatter gives its standard error
ARMS_MOST_GAPS = 1024  # in the grid of rates
ARMS_MIXED_PILOT_SECONDS = 120  # for all arms, in a check. It covers any mixture that the search has time to settle
ARMS_PEAKS = 8  # of a pilot's curve, that a check judges on fresh runs

# The edges of `regret_range`.
ARMS_EDGE_SWEEPS = 3  # one arm's move shifts what the others can get away with
ARMS_EDGE_FINER = 6  # rates in the gap where passing ends
ARMS_EDGE_COMPARED = 5  # rates whose regret is simulated, for each arm and sweep
ARMS_EDGE_THINNING = {"clicks": 20, "passing": 4, "regret": 2}  # a scale needs fewer runs than a choice does
