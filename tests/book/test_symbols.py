"""Which row of the notation page a formula's symbols lead to."""

import pytest
import scope
import symbols

LISTED = [r"\eta", "c", "c'", "C", "k_j", "p_j", "p_j^t", r"\Vert p\Vert", r"\bar p_j", "s", "s_0", "s_i", "s^*", "T"]
ROWS = {symbols.listed_shape(symbol): symbol for symbol in LISTED}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\eta_{t+1}/\sqrt T+\eta", [r"\eta", "T"]),
        (r"p_i^{s+1}", ["p_j^t", "s"]),
        (r"\|p_j\|^c", [r"\Vert p\Vert", "c"]),
        (r"\bar p_1-p_2", [r"\bar p_j", "p_j"]),
        (r"c(1-c')", ["c", "c'"]),
        (r"s_0\le s_1\le s^*(\mu)", ["s_0", "s_i", "s^*"]),
        (r"k_t+C_t+c^*+\tilde p_j", []),
        (r"\text{cost}\cos\mathbb C\begin{cases}\end{cases}", []),
    ],
)
def test_a_formula_finds_its_rows(formula, expected):
    assert symbols.rows_for(formula, ROWS) == expected


def test_a_row_with_no_letter_is_refused():
    with pytest.raises(ValueError, match=r"lists \$1/2\$, which has no letter"):
        symbols.listed_shape("1/2")


def test_a_chapter_belongs_to_its_game():
    games = {"effort": "the-producers-game", "punishment": "the-producers-game", "clickbait": "the-click-bandit"}
    for part in [*games, "start", "guides"]:
        pages = (scope.ROOT / "book" / part).glob("*.md")
        assert {scope.game_of(f"book/{part}/{page.stem}") for page in pages} == {games.get(part)}
