// The rules of the two games, and nothing of the page. tests/book/test_creator_game.py compares them with the package.
// `game` holds a market's numbers and `platform` a rule's, as the chapter's cells give them.
window.arcade = {};
{
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

  // Game 1: LinHedge, or PunishHedge if the standard is above 0. The rival always meets the standard.
  class EffortSeason {
    days = [];
    lead = 0; // your total effort minus the rival's
    removedOn = null; // a day, counted from 1

    constructor(game, platform) {
      Object.assign(this, { game, platform });
    }

    // The viewers of your next video, which depend only on the earlier ones.
    get audience() {
      if (this.removedOn) return 0;
      const { rate, exploration } = this.platform;
      return this.game.viewers * ((1 - exploration) / (1 + Math.exp(-rate * this.lead)) + exploration / 2);
    }

    cost(effort) {
      return this.game.viewers * effort ** this.game.costExponent;
    }

    post(effort) {
      const [shown, cost] = [this.audience, this.cost(effort)];
      this.days.push({ choice: effort, shown, cost, earned: shown - cost });
      this.lead += effort - this.game.rival;
      if (effort < this.platform.standard) this.removedOn ??= this.days.length;
    }

    // The average of `amount(day, number)` over the days so far, in which later days count less.
    average(amount) {
      const weights = this.days.map((_, number) => this.game.discount ** number);
      return sum(this.days.map((day, number) => weights[number] * amount(day, number))) / sum(weights);
    }

    get score() {
      return this.average((day) => day.earned);
    }
  }

  const [YOU, RIVAL] = [0, 1];

  // Game 2: UCB, or UCB-S if the platform screens. All chance is in `draws`, so that a season can be replayed.
  // As in the package, a video's k-th showing and k-th click use the same draws, whatever anyone has played.
  class TitleSeason {
    days = [];
    shownInSlot = [];
    videos = [YOU, RIVAL].map(() => ({ shown: 0, clicks: 0, pleased: 0, index: Infinity }));
    removedOn = null;

    constructor(game, platform, draws) {
      Object.assign(this, { game, platform, draws, logSlots: Math.log(game.slots) });
    }

    // Numbers from [0, 1), enough for a season.
    static draw(game) {
      const stream = () => {
        const numbers = new Float64Array(game.slots);
        for (let at = 0; at < numbers.length; at++) numbers[at] = Math.random(); // far quicker than `map`
        return numbers;
      };
      return { clicks: [stream(), stream()], pleased: [stream(), stream()], ties: stream() };
    }

    post(rate) {
      const yours = this.videos[YOU];
      const before = { ...yours };
      const rivalsBefore = this.videos[RIVAL].clicks;
      const rates = [rate, this.game.rival];
      const lastSlot = ((this.days.length + 1) * this.game.slots) / this.game.days;
      while (this.shownInSlot.length < lastSlot) {
        const who = this.choose();
        this.show(who, rates[who]);
      }
      this.days.push({
        choice: rate,
        shown: yours.shown - before.shown,
        earned: yours.clicks - before.clicks,
        rivalEarned: this.videos[RIVAL].clicks - rivalsBefore,
      });
      if (yours.index === -Infinity) this.removedOn ??= this.days.length;
    }

    // Two removed videos tie, so the platform then shows either.
    choose() {
      const yours = this.videos[YOU].index;
      const rivals = this.videos[RIVAL].index;
      if (yours === rivals) return this.draws.ties[this.shownInSlot.length] < 0.5 ? YOU : RIVAL;
      return yours > rivals ? YOU : RIVAL;
    }

    show(who, rate) {
      const video = this.videos[who];
      this.shownInSlot.push(who);
      if (this.draws.clicks[who][video.shown] < rate) {
        if (this.draws.pleased[who][video.clicks] < this.game.values[who]) video.pleased += 1;
        video.clicks += 1;
      }
      video.shown += 1;
      if (video.index === -Infinity) return;
      if (video.clicks) video.index = video.pleased / video.clicks + Math.sqrt((2 * this.logSlots) / video.clicks);
      if (this.platform.screens && this.failsScreen(video)) video.index = -Infinity;
    }

    // Whether the click rate is surely far from the desired rate of every quality that the video could have.
    failsScreen({ shown, clicks, pleased }) {
      const doubt = (samples) => Math.sqrt(this.platform.logOdds / (2 * samples));
      const desired = (value) => Math.min(1, this.game.slope * Math.min(1, Math.max(0, value)));
      const least = desired(clicks ? pleased / clicks - doubt(clicks) : 0);
      const most = desired(clicks ? pleased / clicks + doubt(clicks) : 1);
      return Math.max(clicks / shown - most, least - clicks / shown) > doubt(shown);
    }

    get score() {
      return this.videos[YOU].clicks;
    }
  }

  // A fresh season, after one post for each choice of a plan.
  function played(season, plan) {
    plan.forEach((choice) => season.post(choice));
    return season;
  }

  window.arcade.rules = { EffortSeason, TitleSeason, played, sum };
  window.arcade.games = {};
}
