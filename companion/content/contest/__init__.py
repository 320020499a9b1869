"""What is known about every rule that ranks producers by their own scores: LinHedge, Ranking, the punishing Hedges.

Such a rule is a contest. Each score gets Gumbel noise, and the places go by the noisy scores. It needs only NumPy.
"""
