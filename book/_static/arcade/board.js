// The board on which either game is played: its controls, the passing of the days, and the result.
//
// A game is a class in `arcade.games`, made afresh for each season. Beside its names for things, it has:
//   season                      what rules.js keeps
//   seats, crowd                the size of a day's audience, and how it is shared out
//   describe(choice, loudness)  words for a choice, whose loudness is its place on the slider, from 0 to 1
//   report                      a sentence or two on the latest day
//   result()                    the benchmark's name, season and score, a reply to the reader, and a note
{
  const { drawCrowd, drawDays } = window.arcade.pictures;
  const DAY_MILLISECONDS = 220; // when a choice is held: slow enough to watch the crowd move
  const WHOLE = { maximumFractionDigits: 0 };
  const MARKUP = `
    <div class="arcade-platforms" role="radiogroup" aria-label="platform"></div>
    <div class="arcade-view">
      <div class="arcade-line arcade-sides">
        <b data-part="yours"></b><span data-part="caption"></span><b data-part="rivals"></b>
      </div>
      <svg data-part="crowd" aria-hidden="true"></svg>
      <div class="arcade-line"><span data-part="shownName"></span><span data-part="key"></span></div>
      <svg data-part="shown" role="img"></svg>
      <div class="arcade-line"><span data-part="choiceName"></span><span data-part="dayRange"></span></div>
      <svg data-part="choice" role="img"></svg>
    </div>
    <div class="arcade-desk">
      <p data-part="report" aria-live="polite" aria-atomic="true"></p>
      <form data-part="form">
        <div class="arcade-line"><b data-part="day"></b><span data-part="soFar"></span></div>
        <div class="arcade-video"><b data-part="video"></b><span data-part="detail"></span></div>
        <input data-part="slider" type="range" min="0">
        <div class="arcade-buttons">
          <button data-part="post" class="arcade-main">Post</button>
          <button data-part="hold" type="button"></button>
          <button data-part="restart" type="button">Restart</button>
        </div>
      </form>
      <div data-part="end">
        <div data-part="result" tabindex="-1">
          <div class="arcade-scores">
            <p><span data-part="scoreName"></span> <b data-part="score"></b></p>
            <p><span data-part="bestName"></span> <b data-part="bestScore"></b></p>
          </div>
          <p data-part="reply"></p>
          <p data-part="note"></p>
        </div>
        <div class="arcade-buttons">
          <button data-part="again" type="button">Play again</button>
          <button data-part="onward" type="button" class="arcade-main"></button>
        </div>
      </div>
    </div>`;
  const PLATFORM_MARKUP = `<label><input type="radio"><b></b> <small></small></label>`;

  class Board {
    timer = null; // set while a choice is held

    constructor(element) {
      this.element = element;
      this.numbers = JSON.parse(element.dataset.numbers);
      this.platforms = Object.keys(this.numbers.platforms);
      element.innerHTML = MARKUP;
      const parts = [...element.querySelectorAll("[data-part]")];
      this.parts = Object.fromEntries(parts.map((part) => [part.dataset.part, part]));
      this.radios = new Map(this.platforms.map((platform) => [platform, this.addRadio(platform)]));
      this.parts.slider.max = this.numbers.choices.length - 1;
      this.listen();
      this.start(this.platforms[0]);
      Object.assign(element, { role: "group", ariaLabel: this.game.label });
    }

    addRadio(platform) {
      const group = this.element.querySelector(".arcade-platforms");
      group.insertAdjacentHTML("beforeend", PLATFORM_MARKUP);
      const label = group.lastElementChild;
      label.querySelector("b").textContent = platform;
      label.control.name = this.element.id;
      label.control.addEventListener("change", () => this.start(platform));
      return label;
    }

    listen() {
      const { form, slider, hold, restart, again, onward } = this.parts;
      slider.addEventListener("input", () => this.paint());
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        this.pause();
        this.post();
      });
      hold.addEventListener("click", () => (this.timer ? this.pause() : this.hold()));
      restart.addEventListener("click", () => this.start(this.platform));
      again.addEventListener("click", () => this.playOn(this.platform));
      onward.addEventListener("click", () => {
        if (this.nextPlatform) this.playOn(this.nextPlatform);
        else location.assign(`#${this.element.closest("section").nextElementSibling.id}`);
      });
    }

    get choice() {
      return this.numbers.choices[this.parts.slider.value];
    }

    get nextPlatform() {
      return this.platforms[this.platforms.indexOf(this.platform) + 1];
    }

    start(platform) {
      const Game = window.arcade.games[this.element.dataset.game];
      this.game = new Game(this.numbers, this.numbers.platforms[platform]);
      const distances = this.numbers.choices.map((choice) => Math.abs(choice - this.game.opening));
      if (platform !== this.platform) this.parts.slider.value = distances.indexOf(Math.min(...distances));
      Object.assign(this, { platform, result: null });
      this.radios.get(platform).control.checked = true;
      this.pause();
      this.paintRecords();
      this.paint();
    }

    // The button that was pressed is about to go, so the focus needs a new home.
    playOn(platform) {
      this.start(platform);
      this.parts.slider.focus({ preventScroll: true });
      this.element.scrollIntoView({ block: "nearest" });
    }

    post() {
      const { season, worksOnAfterRemoval } = this.game;
      const hadFocus = this.parts.form.contains(document.activeElement);
      season.post(this.choice);
      const isOver = season.days.length === this.numbers.days;
      // Removal is a moment to think again, if there is still something to lose.
      if (isOver || (worksOnAfterRemoval && season.removedOn === season.days.length)) this.pause();
      if (isOver) this.finish();
      this.paint();
      if (isOver && hadFocus) this.parts.result.focus({ preventScroll: true });
    }

    hold() {
      this.setTimer(setInterval(() => this.post(), DAY_MILLISECONDS));
      const atOnce = matchMedia("(prefers-reduced-motion: reduce)").matches;
      do this.post();
      while (atOnce && this.timer);
    }

    pause() {
      clearInterval(this.timer);
      this.setTimer(null);
    }

    setTimer(timer) {
      this.timer = timer;
      this.write({ hold: timer ? "Pause" : "Hold to the end" });
      this.parts.report.ariaLive = timer ? "off" : "polite"; // nobody can listen to five days a second
    }

    recordName(platform) {
      return `best score ${this.element.dataset.game} ${platform}`;
    }

    record(platform) {
      const score = window.book.kept.get(this.recordName(platform));
      return Number.isFinite(score) ? score : null;
    }

    finish() {
      const { season, format, scoreName } = this.game;
      const { name, score, reply, note } = (this.result = this.game.result());
      if (season.score > (this.record(this.platform) ?? -Infinity)) {
        window.book.kept.set(this.recordName(this.platform), season.score);
      }
      this.paintRecords();
      this.write({ scoreName: `your ${scoreName}`, score: format(season.score) });
      this.write({ bestName: name, bestScore: format(score), reply, note });
      this.write({ onward: this.nextPlatform ? `On to the ${this.nextPlatform}` : "Read on" });
    }

    // Unchanged words are left alone, or a screen reader would repeat them.
    write(texts) {
      for (const [name, text] of Object.entries(texts)) {
        if (this.parts[name].textContent !== text) this.parts[name].textContent = text;
      }
    }

    paintRecords() {
      for (const [platform, label] of this.radios) {
        const score = this.record(platform);
        const words = score === null ? "no score yet" : `your best ${this.game.format(score)}`;
        label.querySelector("small").textContent = words;
      }
    }

    paint() {
      this.parts.form.hidden = Boolean(this.result);
      this.parts.end.hidden = !this.result;
      this.parts.report.classList.toggle("arcade-out", Boolean(this.game.season.removedOn) && !this.result);
      this.write({ report: this.game.report });
      this.paintControls();
      this.paintCrowd();
      this.paintHistory();
    }

    paintControls() {
      const { slider } = this.parts;
      const { season, choiceName, scoreName, format } = this.game;
      const { name, detail } = this.game.describe(this.choice, slider.value / slider.max);
      this.write({
        day: `Day ${season.days.length + 1} of ${this.numbers.days}`,
        soFar: season.days.length ? `${scoreName} so far: ${format(season.score)}` : "",
        video: name,
        detail: `${choiceName} ${this.choice} · ${detail}`,
      });
      slider.ariaLabel = `today's ${choiceName}`;
      slider.ariaValueText = `${this.choice}: ${name}, ${detail}`;
    }

    paintCrowd() {
      const { crowd, seats } = this.game;
      const side = (name, people) => `${name} ${people?.toLocaleString("en-GB", WHOLE) ?? ""}`;
      this.write({ yours: side("You", crowd.yours), caption: crowd.caption, rivals: side("Rival", crowd.rivals) });
      drawCrowd(this.parts.crowd, seats, crowd);
    }

    paintHistory() {
      const { season, seats, shownName, choiceName } = this.game;
      const { days, choices } = this.numbers;
      const unposted = this.result ? undefined : this.choice;
      const charts = {
        shown: { name: shownName, top: seats, digits: 0 },
        choice: { name: `your ${choiceName}`, top: choices.at(-1), digits: 2, next: unposted },
      };
      for (const [key, { name, top, digits, next }] of Object.entries(charts)) {
        const [yours, best] = [season, this.result?.season].map((each) => each?.days.map((day) => day[key]));
        const spoken = (values) => values.map((value) => value.toFixed(digits)).join(", ") || "none yet";
        drawDays(this.parts[key], { days, top, yours, best, next });
        const benchmark = best ? ` The ${this.result.name}'s: ${spoken(best)}.` : "";
        this.parts[key].ariaLabel = `${name} by day: ${spoken(yours)}.${benchmark}`;
        this.write({ [`${key}Name`]: `${name}, 0 to ${top.toLocaleString("en-GB")}` });
      }
      this.write({ key: this.result?.name ?? "", dayRange: `days 1 to ${days}` });
    }
  }

  document.querySelectorAll(".arcade").forEach((element) => new Board(element));
}
