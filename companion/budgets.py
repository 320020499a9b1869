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
FAR_ASCENT_STEPS = ASCENT_STEPS[:3]  # enough to tell one hill from another
NOISY_STEPS = (1, *[0.5] * 5, *(1 / count for count in range(2, 16)))  # the same for all producers at once
REFINING_STEPS = NOISY_STEPS[6:12]  # a near miss needs only the averaging
SCOUTING_RUNS = 400  # EvidenceScreen: enough to tell one hill from another
SCOUTED_STOPS = 8  # rounds in which to try giving up; a climb does the rest
SCREEN_SLOPE_SECONDS = 0.02  # allows 50 steps a climb, after which the noise in the runs matters more
SCREEN_IMPROVEMENTS = 8  # moves to the deviation that a check found; one or two are usual

# Climbing.
LONGEST_SLOPE_SECONDS = 20  # beyond it a solve would take hours, and is refused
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
OWN, STEADY, TIMED, ECONOMISING, GRAFTING, CHEAPENING, POLISHING = 0.06, 0.12, 0.12, 0.16, 0.3, 0.2, 0.06
JUMP_STARTS = 6  # one for each thrift, and a runner-up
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
HEDGE_SWEEPS = 2  # each is followed by the seasons
PUNISHMENT_SWEEPS = 8  # these are quick, and one producer's leaving can set off another's
FEWER_STAYERS = 4  # counts of staying producers to try, down from the most that break even
MIXING_STEPS = Budget(20_000, least=20, most=1500)  # in rounds and not seconds: a step works through each once
MIXING_TARGETS = 10  # halvings of the tolerance: a mixture that is nearly pure, or spends little, is held to less

# Grids, whose size is limited by memory: about 100 MB.
GRID_STATES = 12_000_000
GRID_SHARES = 60_000_000  # states × users, a second's work
SURVIVAL_VALUES = 20_000_000
EFFORT_POINTS = tuple(2**power for power in range(6, 18))  # refined until the bound on their loss is small enough
SURVIVAL_POINTS = tuple(4**power for power in range(4, 9))

# ---- The click-bandit
