// Everything that is shown of one platform. Until the present setting has its answer, the last one is marked as stale.
{
  const { lab } = window.book;
  const { html, copyButton } = lab;

  function platformInWords({ rate, falling, memory, places, threshold }) {
    const dials = [
      `η ${rate}${falling ? "/√t" : ""}`,
      memory < 1 && `ρ ${memory}`,
      places > 1 && `${places} places`,
      threshold && `q ${threshold}`,
    ];
    return dials.filter(Boolean).join(", ");
  }

  lab.Panel = class {
    shown = null; // the latest `answer` that was drawn, with its `setting`
    #drawn = []; // what the pictures depend on, as it was when they were drawn
    #plane;
    #title = html("b");
    #dials = html("span");
    #badge = html("span", { class: "lab-badge" });
    #parts = Object.fromEntries(
      ["welfare", "key", "effort", "serving", "check"].map((name) => [name, html("div", { class: "lab-result" })]),
    );
    #program = html("pre", { hidden: "" });
    #copy = copyButton("Copy the Python", () => {
      this.#program.hidden = false;
      return this.#program.textContent;
    });

    constructor(change) {
      this.#plane = new lab.Plane(change);
      const { welfare, key, effort, serving, check } = this.#parts;
      const area = (name, ...children) => html("div", { class: `lab-area-${name}` }, ...children);
      const caption = (words) => html("p", { class: "lab-caption" }, words);
      this.element = html(
        "div",
        { class: "lab-panel", role: "group" },
        area("head", html("p", {}, this.#title, " ", this.#dials), this.#badge),
        area("welfare", welfare),
        area("plane", caption("Users and posts"), this.#plane.element),
        area("effort", caption("Effort"), effort),
        area("key", key),
        area("serving", caption("Who serves each user"), serving),
        area("check", check, this.#copy),
        area("program", this.#program),
      );
    }

    // Takes the present setting, and its answer if there is one yet.
    receive(name, setting, answer) {
      if (answer) this.shown = { setting, answer };
      this.#title.textContent = this.element.ariaLabel = name;
      this.#dials.textContent = platformInWords(setting);
      this.#badge.textContent = this.shown ? "Out of date" : "Not solved yet";
      this.element.classList.toggle("lab-stale", !answer);
      for (const part of [...Object.values(this.#parts), this.#program]) part.inert = !answer;
      this.#copy.disabled = !answer;
    }

    draw(state, top) {
      this.#plane.showUsers(state);
      const { answer, setting } = this.shown ?? {};
      const [width, height] = [this.#parts.effort.clientWidth, this.#plane.element.clientHeight];
      const inputs = [answer, top, width, height];
      if (inputs.every((input, at) => input === this.#drawn[at])) return;
      this.#drawn = inputs;
      this.#plane.showAnswer(answer, setting?.threshold, top);
      if (!answer) return;
      const { equilibrium } = answer;
      const none = () => html("p", {}, "None to show.");
      const { welfare, key, effort, serving, check } = this.#parts;
      welfare.replaceChildren(...lab.welfareReadout(answer));
      key.replaceChildren(...(equilibrium ? lab.keyReadout(equilibrium) : []));
      effort.replaceChildren(equilibrium ? lab.effortChart(equilibrium, setting, top, width, height) : none());
      serving.replaceChildren(...(equilibrium ? lab.servingReadout(equilibrium, setting) : [none()]));
      check.replaceChildren(...lab.checkReadout(answer));
      this.#program.textContent = answer.program;
    }
  };
}
