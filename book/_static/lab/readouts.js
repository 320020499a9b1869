// An answer in words and bars: welfare, the key to the colours, who serves whom, and the check.
// Each function returns a list of elements.
{
  const { lab } = window.book;
  const { html, sum, rounded, percent, letter, colourOf } = lab;
  const KINDS = { first: "leans to baking", blend: "blend", second: "leans to barbecue", idle: "idle" };
  const NOTICEABLE = 0.005; // a smaller share would be shown as 0%
  const LABELLED = 0.17; // a narrower piece of a bar has no room for its number

  const small = (number) => (number && number < 1e-3 ? rounded(number, 2).toExponential() : `${rounded(number, 2)}`);
  const piece = (share, colour, words = "") =>
    html("span", { style: `width: ${100 * share}%; --colour: ${colour}` }, words);

  lab.welfareReadout = ({ equilibrium, ceiling }) => {
    if (!equilibrium) return [html("p", {}, html("b", {}, "No equilibrium was found."), " One may still exist.")];
    const share = equilibrium.welfare / ceiling;
    const welfare = html("b", {}, "Welfare ", html("span", { class: "lab-welfare" }, equilibrium.welfare.toFixed(3)));
    return [
      html("p", {}, welfare, ` is ${percent(share)} of the ceiling, ${ceiling.toFixed(3)}`),
      html("div", { class: "lab-meter" }, piece(Math.min(share, 1), "var(--pst-color-primary)")),
    ];
  };

  lab.keyReadout = ({ groups }) =>
    groups.map((group) => {
      const mixes = group.plans.length > 1;
      const entry = ({ kind, chance }) => {
        const words = mixes ? `${KINDS[kind]} ${percent(chance)}` : KINDS[kind];
        return html("span", { class: "lab-kind", style: `--colour: ${colourOf(group, kind)}` }, words);
      };
      const payoff = `${group.payoff.toFixed(2)}${group.producers.length > 1 ? " each" : ""}`;
      const plans = mixes ? `a mixture of ${group.plans.length} plans` : "one plan";
      const entries = group.roles.filter(({ chance }) => chance >= NOTICEABLE).map(entry);
      const summary = html("span", {}, html("b", {}, group.name), `: ${plans}, payoff ${payoff}`);
      return html("p", {}, summary, ...entries);
    });

  lab.servingReadout = ({ groups }, { weights }) =>
    weights.map((weight, user) => {
      const parts = groups.flatMap((group) =>
        group.roles.map(({ kind, attention }) => ({
          share: attention[user],
          colour: colourOf(group, kind),
          name: `${group.name} (${KINDS[kind]})`,
        })),
      );
      // Once every producer has been removed, nobody is shown.
      parts.push({ share: 1 - sum(parts.map(({ share }) => share)), colour: "transparent", name: "nobody" });
      const seen = parts.filter(({ share }) => share >= NOTICEABLE);
      const listed = seen.map(({ share, name }) => `${name} ${percent(share)}`).join(", ");
      const words = `User ${letter(user)} sees ${listed}`;
      const pieces = seen.map(({ share, colour }) => piece(share, colour, share >= LABELLED ? percent(share) : ""));
      const name = html("span", {}, html("b", {}, letter(user)), ` ${percent(weight / sum(weights))}`);
      const bar = html("div", { class: "lab-bar", role: "img", "aria-label": words, title: words }, ...pieces);
      return html("div", { class: "lab-served" }, name, bar);
    });

  function evidenceInWords({ holds, evidence, gain, bound, tolerance, tried }) {
    const allowed = `A gain of up to ${small(tolerance)} counts as none.`;
    if (!holds) return "The closest candidate did not pass, so it is not shown. Try a slower rate, or fewer rounds.";
    if (evidence === "proof") return "It is proved that no producer has a better plan.";
    if (evidence === "bracket") return `A grid shows that no plan gains more than ${small(bound)}. ${allowed}`;
    const best = gain ? `the best gains ${small(gain)}` : "none gains anything";
    return `Of ${tried.toLocaleString("en-GB")} plans tried, ${best}. ${allowed} That is evidence, and no proof.`;
  }

  const verdictOf = ({ holds, evidence }) => (holds ? `holds by ${evidence}` : "does not hold");

  lab.checkReadout = ({ check }) => [
    html("p", {}, html("b", {}, `The check ${verdictOf(check)}.`), ` ${evidenceInWords(check)}`),
    html("p", {}, html("samp", {}, check.text)),
  ];
}
