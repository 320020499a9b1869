"""The first chapter's games: their JavaScript against the package, and a reader's way through them."""

import json
from functools import cache
from pathlib import Path

import notebooks
import numpy as np
import pytest
from bs4 import BeautifulSoup

from companion import clicks, content
from companion.clicks.play import blocks, loop

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "_build/html/book/start/creator.html"
RULES = (ROOT / "book/_static/arcade/rules.js").read_text(encoding="utf-8")

# The chapter's markets. The JavaScript is given the built page's numbers, so a slip in those fails too.
DAYS, USERS, RIVALS_EFFORT, SLOTS = 20, 1000, 0.4, 10_000
MARKET = content.Market([[1]], producers=2, horizon=DAYS, discount=0.9, cost_exponent=2)
PLATFORMS = {
    "lottery": content.LinHedge(0, 0.1),
    "learner": content.LinHedge(0.3, 0.1),
    "inspector": content.PunishHedge(0.4, 0.3, 0.1),
}
SEASON = clicks.Market([0.5, 0.5], SLOTS, clicks.Quadratic(5))
MECHANISMS = {"learner": clicks.UCB, "inspector": clicks.UCBS}

rng = np.random.default_rng(0)
# The second half meet the inspector's threshold, some exactly, until a day of rest.
EFFORT_PLANS = np.vstack([rng.integers(15, size=(DAYS, DAYS)), rng.integers(8, 15, (DAYS, DAYS)) * (1 - np.eye(DAYS))])
EFFORT_PLANS /= 20
# For each: the platform, your click rates, the rival's, and whether you are removed.
TITLE_CASES = {
    "changing": ("learner", rng.integers(6, 21, DAYS) / 20, 0.55, False),
    "tolerated": ("inspector", rng.integers(9, 14, DAYS) / 20, 0.55, False),
    "too loud, later": ("inspector", np.repeat([0.55, 1], [4, 16]), 0.55, True),
    "too quiet": ("inspector", np.full(DAYS, 0.3), 0.55, True),
    "both removed": ("inspector", np.full(DAYS, 0.9), 1, True),  # every later slot is a tie
}

PLAY_EFFORT = """(text) => {
  const { game, platform, plans } = JSON.parse(text), { EffortSeason, played } = arcade.rules;
  const seasons = plans.map((plan) => played(new EffortSeason(game, game.platforms[platform]), plan));
  return JSON.stringify(seasons.map(({ days, score }) => [...days.map((day) => day.shown), score]));
}"""
PLAY_TITLE = """(text) => {
  const { game, platform, plan, draws } = JSON.parse(text), { TitleSeason, played } = arcade.rules;
  const { shownInSlot, days, score, removedOn } = played(new TitleSeason(game, game.platforms[platform], draws), plan);
  return JSON.stringify({ shownInSlot, daily: days.map((day) => [day.earned, day.rivalEarned]), score, removedOn });
}"""


@cache
def numbers(game):
    board = BeautifulSoup(PAGE.read_text(encoding="utf-8"), "html.parser").find(id=f"play-{game}")
    return json.loads(board["data-numbers"])


def against_the_rival(plan):
    return np.array([plan, np.full(DAYS, RIVALS_EFFORT)])[..., None]


def effort_season(platform, plan):
    """The package's users on each day, followed by its payoff."""
    game, profile = content.Game(MARKET, PLATFORMS[platform]), against_the_rival(plan)
    payoff = game.payoffs(profile).mean[0] / (MARKET.discount ** np.arange(1, DAYS + 1)).sum()
    return USERS * np.append(game.shares(profile).mean[0], payoff)


@cache
def title_season(case):
    """A season in the package's own loop, with your rate changed between the days, and the draws that it used."""
    platform, plan, rival, _ = TITLE_CASES[case]
    rates, per_day, removals = np.array([plan[0], rival], float), SLOTS // DAYS, []

    class DayByDay(MECHANISMS[platform]):
        compiled = False

        @staticmethod
        def update(state, round, arm, clicked, reward):
            MECHANISMS[platform].update(state, round, arm, clicked, reward)
            if state.indices[0] == -np.inf:
                removals.append(round // per_day + 1)
            rates[0] = plan[(round + 1) // per_day % DAYS]

    (keys,) = loop.stream_keys(SEASON, 1, np.random.default_rng(list(TITLE_CASES).index(case)))
    arms, clicked, _ = log = np.empty(SLOTS, int), np.empty(SLOTS, bool), np.empty(SLOTS)
    loop.run(SEASON, DayByDay(), rates, keys, log)
    streams = [blocks.uniform(key, np.arange(SLOTS)).tolist() for key in keys]
    daily = np.column_stack([(clicked & (arms == arm)).reshape(DAYS, -1).sum(axis=1) for arm in (0, 1)])
    outcome = {"shownInSlot": arms.tolist(), "daily": daily.tolist(), "score": daily[:, 0].sum()}
    outcome["removedOn"] = min(removals, default=None)
    return outcome, {"clicks": streams[0:4:2], "pleased": streams[1:4:2], "ties": streams[4]}


@pytest.fixture(scope="module")
def run(browser, address):
    """Runs a function in a blank tab, after a version of the rules. Playwright passes text far faster than lists."""
    tab = browser.new_page()

    def run(rules, function, **arguments):
        tab.add_script_tag(content=rules)
        return json.loads(tab.evaluate(function, json.dumps(arguments)))

    yield run
    tab.close()


@cache
def effort_seasons(platform):
    return [effort_season(platform, plan) for plan in EFFORT_PLANS]


def effort_agrees(run, rules, platform):
    ours = run(rules, PLAY_EFFORT, game=numbers("effort"), platform=platform, plans=EFFORT_PLANS.tolist())
    return np.allclose(ours, effort_seasons(platform), rtol=0, atol=1e-9)


def title_agrees(run, rules, case):
    platform, plan, rival, _ = TITLE_CASES[case]
    outcome, draws = title_season(case)
    game = numbers("title") | {"rival": rival}
    return run(rules, PLAY_TITLE, game=game, platform=platform, plan=plan.tolist(), draws=draws) == outcome


@pytest.mark.parametrize("platform", PLATFORMS)
def test_game_1_gives_the_packages_audiences_and_payoffs(platform, run):
    assert effort_agrees(run, RULES, platform)


@pytest.mark.parametrize("case", TITLE_CASES)
def test_game_2_fills_every_slot_as_the_package_does(case, run):
    assert title_agrees(run, RULES, case)
    assert bool(title_season(case)[0]["removedOn"]) == TITLE_CASES[case][-1]


@pytest.mark.parametrize(
    ("right", "wrong", "agrees", "case"),
    [
        ("exploration / 2", "exploration / 2.001", effort_agrees, "learner"),
        ("effort < this", "effort <= this", effort_agrees, "inspector"),
        ("2 * this.logSlots", "2.01 * this.logSlots", title_agrees, "changing"),
        ("2 * samples", "2.02 * samples", title_agrees, "too quiet"),
        ("< 0.5 ?", "< 0.51 ?", title_agrees, "both removed"),
    ],
)
def test_a_changed_rule_is_caught(right, wrong, agrees, case, run):
    assert RULES.count(right) == 1
    assert not agrees(run, RULES.replace(right, wrong), case)


@pytest.mark.usefixtures("address")
@pytest.mark.parametrize("platform", PLATFORMS)
def test_no_plan_beats_the_benchmark_and_the_slider_comes_within_a_coin(platform):
    shown = numbers("effort")["platforms"][platform]
    plan, score = np.array(shown["bestPlan"]), shown["bestScore"]
    assert effort_season(platform, plan)[-1] == pytest.approx(score)
    nudged = np.maximum(plan + 0.01 * np.vstack([np.eye(DAYS), -np.eye(DAYS)]), 0)
    others = [*effort_seasons(platform), *(effort_season(platform, each) for each in nudged)]
    assert max(season[-1] for season in others) < score + 1e-9
    assert effort_season(platform, (20 * plan).round() / 20)[-1] > score - 1


def test_a_notebook_has_words_in_place_of_each_game():
    cells = notebooks.notebook(ROOT / "book/start/creator.md").cells
    assert sum(cell.source.count("The website has the game here") for cell in cells) == 2


def part(board, name):
    return board.locator(f"[data-part={name}]")


def press(board, name):
    board.get_by_role("button", name=name).click()


def test_a_reader_plays_game_1_by_keyboard_and_is_removed(address, tab):
    tab.emulate_media(reduced_motion="reduce")  # a held choice then plays at once
    tab.goto(f"{address}book/start/creator.html")
    board = tab.locator("#play-effort")
    board.get_by_role("radio", name="lottery").press("ArrowLeft")
    for key in "Tab", "Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Tab", "Tab", "Enter":
        tab.keyboard.press(key)
    # Holding stops at the removal, so that the reader can stop working.
    assert board.locator("[aria-live=polite]").text_content() == (
        "Day 2: 507 users, minus 122.5 for effort, leaves 384.5 coins. That video was below the threshold. You are out!"
    )
    board.get_by_role("slider").press("Home")
    press(board, "Hold to the end")
    score = f"{effort_season('inspector', [0.5, 0.35] + [0] * 18)[-1]:.1f}"
    best = f"{effort_season('inspector', [0.4] * 19 + [0])[-1]:.1f}"
    assert (part(board, "score").text_content(), part(board, "bestScore").text_content()) == (score, best)
    assert "0.35 on day 2 fell below the threshold of 0.4" in tab.locator(":focus").text_content()
    assert part(board, "choice").locator(".arcade-best").count() == DAYS

    press(board, "Play again")
    press(board, "Hold to the end")  # with no effort at all, which scores less
    press(board, "Hold to the end")
    tab.reload()
    assert board.locator("small").all_text_contents() == ["no score yet", "no score yet", f"your best {score}"]


def test_a_reader_plays_game_2_from_a_file_and_truly_beats_the_steady_title(browser, address):
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        tab.set_default_timeout(90_000)
        tab.goto(PAGE.as_uri())
        tab.clock.install()
        tab.clock.pause_at(tab.evaluate("Date.now()") / 1000 + 60)
        board = tab.locator("#play-title")
        board.get_by_role("slider").press("End")
        press(board, "Hold to the end")
        tab.clock.run_for(1000)
        press(board, "Pause")
        tab.clock.run_for(1000)
        assert part(board, "day").text_content() == "Day 6 of 20"
        press(board, "Hold to the end")
        tab.clock.run_for(5000)
        # The same plan with the same luck.
        assert part(board, "score").text_content() == part(board, "bestScore").text_content()
        assert "the loudest wins" in part(board, "reply").text_content()
        press(board, "On to the inspector")
        assert board.get_by_role("radio", name="inspector").is_checked()

        # The chapter says that changing your title can pay. The first plan gains about ten standard errors.
        replies = tab.evaluate("""() => {
          const numbers = JSON.parse(document.querySelector("#play-title").dataset.numbers);
          const game = new arcade.games.title(numbers, numbers.platforms.inspector), steady = Array(20).fill(0.65);
          const halfwayTo = (rate) => [...steady].fill(rate, 10);
          return [0.7, 0.5].map((rate) => game.luckOrSkill(halfwayTo(rate), steady).split(":")[0]);
        }""")
        assert replies == ["Changing your title really pays", "You were lucky to keep up"]
