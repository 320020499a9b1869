"""The strategic click-bandit of Kleine Buening, Saha, Dimitrakakis and Xu."""

from companion.clicks import bounds, screens
from companion.clicks.game import Game
from companion.clicks.history import History, Trace
from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, Shortcuts, best_arm
from companion.clicks.regret_range import RegretRange
from companion.clicks.rules.oracles import UtilityOracle, ValueOracle
from companion.clicks.rules.screened import screened
from companion.clicks.rules.ucb import UCB, UCBS, LikelihoodScreening
from companion.clicks.utilities import Kinked, Quadratic

__all__ = [
    "NOBODY",
    "UCB",
    "UCBS",
    "Game",
    "History",
    "Kinked",
    "LikelihoodScreening",
    "Market",
    "Mechanism",
    "Quadratic",
    "RegretRange",
    "Shortcuts",
    "Trace",
    "UtilityOracle",
    "ValueOracle",
    "best_arm",
    "bounds",
    "screened",
    "screens",
]
