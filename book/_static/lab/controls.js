// The controls, in tabs. They show a state, and ask for changes through `change(edit)`, where `edit` alters the state.
{
  const { lab } = window.book;
  const { html, button, dials, rounded, percent, letter } = lab;
  const NOTCHES = 200; // on a slider that moves by ratios

  // For each dial: its label, and a slider's `step`, or `ratios` if it multiplies. `reach` is where a slider ends
  // if that is short of the limit, and `when` says whether the dial plays any part.
  const LOOKS = {
    producers: { label: "producers P" },
    patience: { label: "patience β", step: 0.01 },
    cost: { label: "cost scale k", ratios: true },
    exponent: { label: "cost exponent c", step: 0.05 },
    amateurs: { label: "amateurs", most: ({ producers }) => producers - 1 },
    gap: { label: "amateurs pay", step: 0.05, text: (gap) => `×${gap}`, when: ({ amateurs }) => amateurs > 0 },
    rounds: { label: "rounds T", reach: 12 },
    exploration: { label: "exploration γ", step: 0.01 },
    rate: { label: "learning rate η", ratios: true },
    memory: { label: "memory ρ", step: 0.01, when: ({ threshold }) => !threshold },
    places: { label: "places in slate", most: ({ producers }) => producers, when: ({ threshold }) => !threshold },
    falloff: { label: "next place gets", step: 0.01, text: percent, when: ({ places }) => places > 1 },
    threshold: { label: "threshold q", step: 0.01, text: (threshold) => `${threshold || "none"}` },
    turn: { label: "turn the topic", step: 1, text: (turn) => `${turn}°`, when: ({ threshold }) => threshold > 0 },
  };

  // Each control is an element and a function that makes it show a state. `partOf(state)` is what holds its dial.
  function slider(name, partOf, change) {
    const { low, high } = dials.market[name] ?? dials.platform[name];
    const { label, step = 1, ratios, reach = high, text = String, most = () => high, when = () => true } = LOOKS[name];
    const toValue = (notch) => (ratios ? rounded(low * (high / low) ** (notch / NOTCHES), 3) : notch);
    const toNotch = (value) => (ratios ? (NOTCHES * Math.log(value / low)) / Math.log(high / low) : value);
    const input = html("input", { type: "range", name, min: toNotch(low), step, "aria-label": label });
    const shown = html("b", { "aria-hidden": true });
    input.oninput = () => change((state) => (partOf(state)[name] = toValue(input.valueAsNumber)));
    let end = reach;
    return {
      element: html("label", { class: "lab-dial" }, html("span", {}, label, shown), input),
      show(state) {
        const setting = { ...state.market, ...partOf(state) };
        end = Math.max(end, setting[name]); // an address may go further
        input.max = toNotch(Math.min(end, most(setting)));
        input.value = toNotch(setting[name]);
        input.disabled = !when(setting);
        input.ariaValueText = shown.textContent = text(setting[name]);
      },
    };
  }

  function fallingRate(change) {
    const input = html("input", { type: "checkbox", name: "falling" });
    input.oninput = () => change(({ market }) => (market.falling = Number(input.checked)));
    return {
      element: html("label", { class: "lab-tick" }, input, "the rate falls as 1/√t"),
      show: ({ market }) => (input.checked = Boolean(market.falling)),
    };
  }

  function userButtons(change) {
    const add = button("Add a user", () => change(addUser));
    const remove = button("", () => change(removeUser));
    return {
      element: html("div", { class: "lab-buttons" }, add, remove),
      show({ market, chosen }) {
        add.disabled = market.tastes.length === lab.mostUsers;
        remove.disabled = market.tastes.length === 1;
        remove.textContent = `Remove user ${letter(chosen)}`;
      },
    };
  }

  // A new user takes the taste that is furthest from all the others.
  function addUser(state) {
    const { tastes, weights } = state.market;
    const room = (taste) => Math.min(...tastes.map((other) => Math.abs(taste - other)));
    const degrees = Array.from({ length: dials.users.tastes.high + 1 }, (_, taste) => taste);
    state.chosen = tastes.push(degrees.reduce((best, taste) => (room(taste) > room(best) ? taste : best))) - 1;
    weights.push(dials.users.weights.usual);
  }

  function removeUser({ market, chosen }) {
    market.tastes.splice(chosen, 1);
    market.weights.splice(chosen, 1);
  }

  function note(words) {
    const element = html("p", { class: "lab-note" });
    return { element, show: (state) => (element.textContent = words(state)) };
  }

  function platformNote({ threshold, places }) {
    if (threshold) return "A threshold switches memory and slate off. Its topic starts at the mean user.";
    if (places > 1) return "Each place gets that part of the attention of the place above it.";
    return "A post counts ρ times as much with each round that passes.";
  }

  function tabsFor(change) {
    const ofMarket = (...names) => names.map((name) => slider(name, ({ market }) => market, change));
    const platform = (number) => {
      const partOf = ({ platforms }) => platforms[number];
      return {
        title: ({ platforms }) => (platforms.length > 1 ? `Platform ${number + 1}` : "Platform"),
        isOffered: partOf,
        controls: [
          ...Object.keys(dials.platform).map((name) => slider(name, partOf, change)),
          note((state) => platformNote(partOf(state))),
        ],
      };
    };
    const advice = "Drag a user round to change their taste, and outwards to make them commoner. Arrow keys work too.";
    return [
      { title: () => "Users", controls: [userButtons(change), note(() => advice)] },
      { title: () => "Producers", controls: ofMarket("producers", "patience", "cost", "exponent", "amateurs", "gap") },
      platform(0),
      platform(1),
      { title: () => "Game", controls: [...ofMarket("rounds", "exploration"), fallingRate(change)] },
    ];
  }

  lab.Controls = class {
    static FIRST_PLATFORM = 2; // its place among the tabs
    #tabs;
    #state;
    #open = lab.Controls.FIRST_PLATFORM; // or null, since pressing the open tab folds it away

    constructor(change) {
      this.#tabs = tabsFor(change).map((tab, number) => ({
        ...tab,
        handle: button("", () => this.open(number === this.#open ? null : number)),
        sheet: html("div", { class: "lab-sheet", role: "group" }, ...tab.controls.map(({ element }) => element)),
      }));
      const handles = html("div", { class: "lab-tabs" }, ...this.#tabs.map(({ handle }) => handle));
      this.element = html("div", {}, handles, ...this.#tabs.map(({ sheet }) => sheet));
    }

    open(number) {
      this.#open = number;
      this.show(this.#state);
    }

    show(state) {
      this.#state = state;
      const isOffered = (tab) => !tab.isOffered || Boolean(tab.isOffered(state));
      if (this.#open !== null && !isOffered(this.#tabs[this.#open])) this.#open = lab.Controls.FIRST_PLATFORM;
      this.#tabs.forEach((tab, number) => {
        tab.handle.hidden = !isOffered(tab);
        tab.handle.textContent = tab.sheet.ariaLabel = tab.title(state);
        tab.handle.ariaExpanded = number === this.#open;
        tab.sheet.hidden = number !== this.#open;
        if (isOffered(tab)) tab.controls.forEach((control) => control.show(state));
      });
    }
  };
}
