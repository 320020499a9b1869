// The line above the controls: what the solver is doing, how far it has come, and the button that starts or stops it.
{
  const { lab } = window.book;
  const { html, button, clamp, rounded } = lab;
  const FIRST_EXCESS = 3000; // about how many tolerances the first mixture misses by. The bar falls from there to 1

  // Each of these functions returns the `words`, and maybe a `detail`, a `progress` from 0 to 1, and an `action`.
  function atWork({ key, news: { stage, part, excess } }, settings) {
    if (stage === "loading") {
      if (part < 1) return { words: "Loading Python…", detail: lab.percent(part), progress: part };
      return { words: "Starting Python…" };
    }
    const number = settings.map(lab.keyOf).indexOf(key);
    if (number < 0) return { words: "Solving…" }; // the news is of a setting that the reader has left
    const prefix = settings.length > 1 ? `Platform ${number + 1}: ` : "";
    if (stage === "checking") return { words: `${prefix}Checking…` };
    if (stage !== "mixing") return { words: "Solving…" };
    return {
      words: `${prefix}Seeking a mixture…`,
      detail: excess > 1 ? `A better plan gains ${rounded(excess, 2)} × the tolerance.` : "",
      progress: clamp(1 - Math.log(excess) / Math.log(FIRST_EXCESS), 0, 1),
    };
  }

  function solved(answers) {
    const outcome = ({ equilibrium }) => (equilibrium ? equilibrium.welfare.toFixed(3) : "unknown");
    const [{ equilibrium }] = answers;
    const seconds = lab.sum(answers.map(({ seconds = 0 }) => seconds));
    const detail = seconds ? `Solved here in ${rounded(seconds, 2)}\u00a0s.` : "Solved beforehand.";
    if (answers.length > 1) return { words: `Welfare ${answers.map(outcome).join(" against ")}.`, detail };
    if (!equilibrium) return { words: "No equilibrium was found." };
    return { words: `${equilibrium.mixed ? "Mixed" : "Pure"} equilibrium, welfare ${outcome(answers[0])}.`, detail };
  }

  function describe(solver, settings) {
    const { obstacle, megabytes } = window.book.Python;
    const answers = settings.map((setting) => solver.answerTo(setting));
    const isSolved = answers.every(Boolean);
    if (solver.job && (!isSolved || !solver.job.key)) return { ...atWork(solver.job, settings), action: "Stop" };
    if (solver.halt instanceof Error) return { words: solver.halt.message, action: "Try again" };
    if (obstacle) return isSolved ? solved(answers) : { words: obstacle };
    if (!solver.isAsked) {
      if (isSolved) return { ...solved(answers), action: `Load Python (${megabytes} MB)` };
      return { words: "Solving this needs Python. It runs on your device.", action: `Solve (${megabytes} MB)` };
    }
    if (isSolved) return solved(answers);
    if (solver.halt) return { words: "Stopped.", action: "Solve" };
    return { words: "This one takes longer. Let go to solve it." };
  }

  lab.Status = class {
    #solver;
    #words = html("span", { role: "status" });
    #detail = html("span", { class: "lab-detail" }); // it changes too often to be read aloud
    #bar = html("progress", { "aria-label": "Progress" });
    #button = button("", () => (this.#button.textContent === "Stop" ? this.#solver.stop() : this.#solver.start()));

    constructor(solver) {
      this.#solver = solver;
      const line = html("p", {}, this.#words, " ", this.#detail);
      this.element = html("div", { class: "lab-status" }, this.#bar, line, this.#button);
    }

    show(settings) {
      const { words, detail = "", progress, action = "" } = describe(this.#solver, settings);
      if (this.#words.textContent !== words) this.#words.textContent = words;
      this.#detail.textContent = detail;
      this.#button.textContent = action;
      this.#button.hidden = !action;
      this.#bar.hidden = action !== "Stop";
      if (progress === undefined) this.#bar.removeAttribute("value");
      else this.#bar.value = progress;
    }
  };
}
