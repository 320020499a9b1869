// Small tools for the laboratory's other scripts. Children that are strings stay text.
{
  const filled = (element, attributes, children) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };

  Object.assign(window.book.lab, {
    html: (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children),
    svg: (tag, attributes = {}, ...children) =>
      filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children),

    button(words, onclick) {
      return Object.assign(document.createElement("button"), { type: "button", textContent: words, onclick });
    },

    // A button that copies `text()`, and says for a moment whether it could.
    copyButton(words, text) {
      const NOTICE = 2500; // milliseconds
      const button = window.book.lab.button(words, async () => {
        const copied = text();
        try {
          await navigator.clipboard.writeText(copied);
          button.textContent = "Copied";
        } catch {
          button.textContent = "Please copy it by hand"; // the browser allows no copying here
        }
        setTimeout(() => (button.textContent = words), NOTICE);
      });
      button.ariaLive = "polite";
      return button;
    },

    clamp: (value, low, high) => Math.min(Math.max(value, low), high),
    sum: (numbers) => numbers.reduce((total, number) => total + number, 0),
    rounded: (number, digits) => Number(number.toPrecision(digits)),
    percent: (share) => `${Math.round(100 * share)}%`,
    letter: (number) => "ABCDEF"[number],

    // lab.css has a colour for each kind of plan, in one set for amateurs and one for the rest.
    colourOf: (group, kind) => `var(--lab-${group.amateur ? "amateur-" : ""}${kind})`,

    // The plans of an equilibrium that are likely enough to see, the likeliest last so that they lie on top.
    visiblePlans(equilibrium) {
      const RAREST = 5e-4;
      return (equilibrium?.groups ?? [])
        .flatMap((group) =>
          group.plans.map((posts, at) => ({
            posts,
            efforts: posts.map((post) => Math.hypot(...post)),
            chance: group.chances[at],
            colour: window.book.lab.colourOf(group, group.kinds[at]),
          })),
        )
        .filter(({ chance }) => chance >= RAREST)
        .sort((one, other) => one.chance - other.chance);
    },
  });
}
