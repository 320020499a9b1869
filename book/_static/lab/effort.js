// Effort over time: a line for each plan, and for each group that mixes a dashed line for its mean.
{
  const { lab } = window.book;
  const { svg, sum, visiblePlans } = lab;
  const MARGIN = { left: 34, right: 10, top: 20, bottom: 34 }; // pixels
  const TOPS = [0.1, 0.2, 0.5, 1, 1.5, 2, 3, 4, 6, 10]; // few, so that the scale seldom moves under the reader's hand
  const HEADROOM = 1.1;
  const MOST_TICKS = 6;

  // The effort at which the pictures end. Platforms that are compared share it.
  lab.topEffort = (shown) => {
    const efforts = shown.flatMap(({ answer, setting }) => [
      setting.threshold,
      ...visiblePlans(answer.equilibrium).map(({ efforts }) => Math.max(...efforts)),
    ]);
    const most = HEADROOM * Math.max(...efforts);
    return shown.length ? (TOPS.find((top) => top >= most) ?? Math.ceil(most)) : 1;
  };

  function meanEfforts({ plans, chances }) {
    return plans[0].map((_, round) => sum(plans.map((posts, at) => chances[at] * Math.hypot(...posts[round]))));
  }

  function roundTicks(rounds) {
    const step = [1, 2, 5, 10, 20, 50].find((each) => rounds / each <= MOST_TICKS);
    const multiples = Array.from({ length: Math.floor(rounds / step) }, (_, at) => (at + 1) * step);
    return step > 2 ? [1, ...multiples] : multiples;
  }

  function inWords({ groups }) {
    const course = (group) => {
      const [first, last] = [0, -2].map((round) => meanEfforts(group).at(round).toFixed(2));
      return `${group.name}: ${first} in round 1, and ${last} in the last round but one`;
    };
    return `Mean effort by round. For ${groups.map(course).join(". For ")}.`;
  }

  lab.effortChart = (equilibrium, { rounds, threshold }, top, width, height) => {
    const x = (round) => MARGIN.left + ((round - 1) / (rounds - 1)) * (width - MARGIN.left - MARGIN.right);
    const y = (effort) => height - MARGIN.bottom - (effort / top) * (height - MARGIN.top - MARGIN.bottom);
    const line = (efforts, attributes) =>
      svg("polyline", { points: efforts.map((effort, at) => `${x(at + 1)},${y(effort)}`).join(" "), ...attributes });
    const level = (effort, kind) => svg("path", { d: `M${x(1)},${y(effort)} H${x(rounds)}`, class: kind });
    const words = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);

    const levels = [0, top / 2, top];
    const plans = visiblePlans(equilibrium).map(({ efforts, chance, colour }) => {
      const boldness = Math.sqrt(chance); // so that one plan among a hundred still shows
      return line(efforts, { stroke: colour, "stroke-width": 1 + 2 * boldness, opacity: Math.min(2.5 * boldness, 1) });
    });
    const mixers = equilibrium.groups.filter(({ plans }) => plans.length > 1);
    return svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": inWords(equilibrium) },
      ...levels.map((effort) => level(effort, "lab-rule")),
      ...levels.map((effort) => words(`${effort}`, x(1) - 5, y(effort) + 4, "end")),
      ...roundTicks(rounds).map((round) => words(`${round}`, x(round), y(0) + 15, "middle")),
      words("round", x((1 + rounds) / 2), y(0) + 29, "middle"),
      ...(threshold ? [level(threshold, "lab-standard")] : []),
      ...plans,
      ...mixers.map((group) => line(meanEfforts(group), { class: "lab-mean" })),
    );
  };
}
