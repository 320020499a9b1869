"""Each index with each screen, on 24 markets that played no part in choosing any setting."""

from companion import clicks
from companion.results.tables import clicks_random

FIRST_MARKET = 1000  # the settings were chosen on markets 0 to 23


def draw_market(number: int) -> clicks.Market:
    """Drawn by the rule of `clicks_random`. No market is left out."""
    return clicks_random.draw_market(FIRST_MARKET + number)
