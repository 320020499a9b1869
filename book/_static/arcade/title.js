// Game 2 as the reader meets it: its words, its benchmark and its reply. board.js says what a game must provide.
{
  const { TitleSeason, played, sum } = window.arcade.rules;
  const TITLES = [
    "Bread, part 7",
    "Notes on a loaf",
    "Some remarks on baking bread",
    "Baking a plain loaf",
    "How I bake a plain loaf",
    "How to bake a good loaf",
    "How to bake a really good loaf",
    "The easiest loaf you will ever bake",
    "The only bread recipe you need",
    "You are baking bread all wrong",
    "Bakers HATE this simple loaf",
    "One trick changes bread FOR EVER",
    "I baked THIS. The street WEPT.",
    "You WON'T BELIEVE this crust!!",
    "THIS LOAF BROKE SCIENCE!!!",
  ];
  const REMATCHES = 100; // seasons; enough to detect a gain of 1 or 2%, and few enough to play at once
  const SURE = 3; // standard errors
  const whole = (number) => Math.round(number).toLocaleString("en-GB");
  const roughly = (average) => whole(10 * Math.round(average / 10)); // as the averages are simulated

  window.arcade.games.title = class {
    label = "Game 2: choose your title";
    choiceName = "click rate";
    shownName = "your slots";
    scoreName = "clicks";
    worksOnAfterRemoval = false;
    format = whole;

    constructor(numbers, platform) {
      Object.assign(this, { numbers, platform, opening: numbers.rival, seats: numbers.slots / numbers.days });
      this.season = new TitleSeason(numbers, platform, TitleSeason.draw(numbers));
    }

    describe(rate, loudness) {
      const title = TITLES[Math.round(loudness * (TITLES.length - 1))];
      return { name: `“${title}”`, detail: `${whole(100 * rate)} in 100 click` };
    }

    get crowd() {
      const { days } = this.season;
      if (!days.length) return { caption: `${this.seats} slots to fill each day` };
      const { shown, earned, rivalEarned } = days.at(-1);
      const caption = `slots on day ${days.length} (● clicked)`;
      return { caption, yours: shown, rivals: this.seats - shown, yoursActive: earned, rivalsActive: rivalEarned };
    }

    get report() {
      const { days, removedOn } = this.season;
      if (!days.length) return "Your video shows how to bake bread. What will you call it today?";
      const { shown, earned } = days.at(-1);
      if (!shown) {
        const reason = removedOn ? `You were dropped on day ${removedOn}` : "Your rival's video looked the better bet";
        return `Day ${days.length}: no clicks. ${reason}.`;
      }
      const today = `Day ${days.length}: ${whole(shown)} saw your title, and ${whole(earned)} clicked.`;
      return removedOn ? `${today} Then the inspector made up its mind. You are out!` : today;
    }

    replay(plan, draws) {
      return played(new TitleSeason(this.numbers, this.platform, draws), plan);
    }

    result() {
      const { averages } = this.platform;
      const average = Math.max(...averages);
      const rate = this.numbers.choices[averages.indexOf(average)];
      const best = this.replay(Array(this.numbers.days).fill(rate), this.season.draws);
      return {
        name: "best steady title",
        season: best,
        score: best.score,
        reply: this.reply(best),
        note:
          `Of the titles kept all season, click rate ${rate} does best on average: about ${roughly(average)} clicks. ` +
          "Here it was replayed with the same luck as yours.",
      };
    }

    // How many more clicks one plan gets than another, over fresh seasons in which both have the same luck.
    rematch(plan, otherPlan) {
      const gains = Array.from({ length: REMATCHES }, () => {
        const draws = TitleSeason.draw(this.numbers);
        return this.replay(plan, draws).score - this.replay(otherPlan, draws).score;
      });
      const gain = sum(gains) / REMATCHES;
      const variance = sum(gains.map((each) => (each - gain) ** 2)) / (REMATCHES - 1);
      return { gain, isSure: Math.abs(gain) > SURE * Math.sqrt(variance / REMATCHES) };
    }

    reply(best) {
      const { season, platform, numbers } = this;
      const [plan, bestPlan] = [season, best].map(({ days }) => days.map((day) => day.choice));
      if (season.score < best.score) return this.whyBehind(bestPlan[0]);
      if (new Set(plan).size > 1) return this.luckOrSkill(plan, bestPlan);
      if (plan[0] !== bestPlan[0]) {
        const average = platform.averages[numbers.choices.indexOf(plan[0])];
        return `You were lucky to keep up: on average your title gets only about ${roughly(average)} clicks.`;
      }
      if (!platform.screens) return "You found it: the learner never punishes a title, so the loudest wins.";
      if (season.removedOn) return "You found the best steady title, and were unlucky: it is seldom dropped.";
      return "You found it: an exaggeration small enough to pass for luck.";
    }

    // A plan that changes its title may truly beat the best steady one, but one season cannot show that.
    luckOrSkill(plan, bestPlan) {
      const { gain, isSure } = this.rematch(plan, bestPlan);
      const again = `over ${REMATCHES} more seasons your plan`;
      const margin = `by about ${whole(Math.abs(gain))} clicks per season`;
      if (!isSure) return `That may be luck: ${again} and the steady one were too close to call.`;
      if (gain > 0) return `Changing your title really pays: ${again} beat the steady one ${margin}.`;
      return `You were lucky to keep up: ${again} fell short ${margin}.`;
    }

    whyBehind(bestRate) {
      const { days, removedOn, score } = this.season;
      const rate = score / sum(days.map((day) => day.shown));
      if (removedOn) {
        const fault = rate > this.numbers.rival ? "promised too much" : "undersold your video";
        return `The inspector dropped you on day ${removedOn}, once it was sure that your titles ${fault}.`;
      }
      if (!this.platform.screens) return "The learner never punishes a title, so your restraint only gave clicks away.";
      if (rate < bestRate) return "You were never dropped, but a louder title got more clicks.";
      return "You were never dropped, but changing your title won you nothing this season.";
    }
  };
}
