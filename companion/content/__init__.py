"""The producers' game of Hu, Jagadeesan, Jordan and Steinhardt."""

from companion.content import bounds
from companion.content.algorithm import Algorithm
from companion.content.check import Check
from companion.content.cost import Cost
from companion.content.criteria import Criteria, limit_welfare, optimal_criteria
from companion.content.game import Game
from companion.content.market import Market
from companion.content.play.outcome import History
from companion.content.rules.exp3 import LinEXP3
from companion.content.rules.hedge import LinHedge
from companion.content.rules.punishment import PunishHedge, PunishLinDirectionHedge, PunishUserUtility
from companion.content.rules.ranking import Ranking
from companion.content.rules.screens import EvidenceScreen, Screen, SpotCheck
from companion.content.shortcuts import Shortcuts

__all__ = [
    "Algorithm",
    "Check",
    "Cost",
    "Criteria",
    "EvidenceScreen",
    "Game",
    "History",
    "LinEXP3",
    "LinHedge",
    "Market",
    "PunishHedge",
    "PunishLinDirectionHedge",
    "PunishUserUtility",
    "Ranking",
    "Screen",
    "Shortcuts",
    "SpotCheck",
    "bounds",
    "limit_welfare",
    "optimal_criteria",
]
