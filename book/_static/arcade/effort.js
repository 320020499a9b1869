// Game 1 as the reader meets it: its words, its benchmark and its reply. board.js says what a game must provide.
{
  const { EffortSeason, played } = window.arcade.rules;
  const VIDEOS = [
    "One take, thumb over the lens",
    "One take, in focus",
    "A script and a tripod",
    "A script, lights and an edit",
    "Two cameras and a long edit",
    "Drone shots and your own music",
    "A small masterpiece",
  ];
  const EXACT = 1e-6; // coins; a smaller gap is only rounding
  const NEAR = 1; // coins; the slider's steps allow this on every platform
  const tenths = (number) => number.toFixed(1).replace("-", "−");
  const coins = (number) => tenths(number).replace(/\.0$/, "");

  window.arcade.games.effort = class {
    label = "Game 1: choose your effort";
    choiceName = "effort";
    shownName = "your viewers";
    scoreName = "payoff";
    opening = 0.5;
    worksOnAfterRemoval = true;
    format = tenths;

    constructor(numbers, platform) {
      Object.assign(this, { numbers, platform, season: new EffortSeason(numbers, platform), seats: numbers.viewers });
    }

    describe(effort, loudness) {
      const video = VIDEOS[Math.round(loudness * (VIDEOS.length - 1))];
      return { name: video, detail: `costs ${coins(this.season.cost(effort))} coins` };
    }

    // The platform's answer to a video is the next day's audience, so the crowd is a day ahead.
    get crowd() {
      const { days, audience } = this.season;
      const yours = days.length < this.numbers.days ? audience : days.at(-1).shown;
      const caption = `viewers on day ${Math.min(days.length + 1, this.numbers.days)}`;
      return { caption, yours, rivals: this.seats - yours, yoursActive: yours, rivalsActive: this.seats - yours };
    }

    get report() {
      const { days, audience, removedOn } = this.season;
      if (!days.length) return `${Math.round(audience)} viewers await your first video. How hard will you work?`;
      const { shown, cost } = days.at(-1);
      const viewers = Math.round(shown);
      const account = `${viewers} viewers, minus ${coins(cost)} for effort, leaves ${coins(viewers - cost)} coins`;
      const today = `Day ${days.length}: ${account}.`;
      if (days.length === this.numbers.days) return today;
      if (removedOn === days.length) return `${today} That video was below the standard. You are out!`;
      if (removedOn) return `${today} You are out, and effort still costs.`;
      const change = Math.round(audience) - viewers;
      if (change === 0) return `${today} Your audience stays as it is.`;
      return `${today} Tomorrow you ${change > 0 ? "gain" : "lose"} ${Math.abs(change)}.`;
    }

    result() {
      const best = played(new EffortSeason(this.numbers, this.platform), this.platform.bestPlan);
      return {
        name: "best response",
        season: best,
        score: this.platform.bestScore,
        reply: this.reply(best),
        note: "The best response is the best of all day-by-day plans, even those between the slider's steps.",
      };
    }

    reply(best) {
      const { season, platform, numbers } = this;
      const gap = platform.bestScore - season.score;
      const extra = (key) => season.average((day) => day[key]) - best.average((day) => day[key]);
      const [spent, won] = [extra("cost"), extra("shown")];
      const lastDaysCost = season.average((day, number) => (number === numbers.days - 1 ? day.cost : 0));

      if (platform.rate === 0) {
        if (gap < EXACT) return "Perfect, and no work at all: the lottery pays the same for any video.";
        const waste = gap < NEAR ? "the little" : `the ${coins(spent)} coins per day`;
        return `The lottery never looks at your videos, so ${waste} that you spent bought nothing.`;
      }
      if (gap < EXACT) return "Perfect: you met the standard exactly, until there was no tomorrow to lose.";
      if (season.removedOn && season.removedOn < numbers.days) {
        const { choice } = season.days[season.removedOn - 1];
        const wasted = season.days.slice(season.removedOn).some((day) => day.cost > 0);
        const ending = wasted ? "and you went on paying for videos that nobody saw" : "and nobody saw you again";
        const slip = `Your effort of ${choice} on day ${season.removedOn}`;
        return `${slip} fell below the standard of ${platform.standard}, ${ending}.`;
      }
      if (gap < NEAR) return "You came within a coin: effort is worth only the viewers that it can still bring you.";
      if (lastDaysCost > gap / 2) return "Close, but why work on the last day, when no viewers are left to win?";
      const side = spent < 0 ? "less" : "more";
      const spending = `You spent ${tenths(Math.abs(spent))} coins per day ${side} than the best response`;
      if (spent < 0) return `${spending}, but that lost you ${tenths(-won)} viewers per day.`;
      if (won > 0) return `${spending}, and that won you only ${tenths(won)} more viewers per day.`;
      return `${spending} and won no more viewers, because effort buys less when it comes late or in bursts.`;
    }
  };
}
