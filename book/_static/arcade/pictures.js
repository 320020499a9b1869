// The games' two pictures: the crowd that the platform shares out, and a chart of the days so far.
{
  const [ROWS, COLUMNS, AISLE] = [4, 25, 4]; // a hundred dots, and the empty columns between the two audiences
  const DOTS = ROWS * COLUMNS;

  function shape(name, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  // Your audience stands on the left and the rival's on the right. A hollow dot did not click.
  // The dots last from day to day, so that those who change sides are seen to cross the aisle.
  function drawCrowd(svg, seats, { yours, rivals, yoursActive, rivalsActive }) {
    if (!svg.children.length) {
      svg.setAttribute("viewBox", `-0.5 -0.5 ${COLUMNS + AISLE} ${ROWS}`);
      for (let at = 0; at < DOTS; at++) {
        svg.append(shape("circle", { cx: Math.floor(at / ROWS), cy: at % ROWS, r: 0.33 }));
      }
    }
    const dots = (people) => Math.round((DOTS * people) / seats);
    [...svg.children].forEach((dot, at) => {
      const side = rivals === undefined ? "waiting" : at < dots(yours) ? "yours" : "rivals";
      const isActive = side === "yours" ? at < dots(yoursActive) : DOTS - 1 - at < dots(rivalsActive);
      dot.setAttribute("class", `arcade-${side}${isActive ? "" : " arcade-hollow"}`);
      dot.style.translate = `${{ yours: 0, waiting: AISLE / 2, rivals: AISLE }[side]}px`;
    });
  }

  // A bar for each of your days, and a stroke over it for each of the benchmark's. `next` is the choice not yet posted.
  function drawDays(svg, { days, top, yours, best = [], next }) {
    const across = (day) => `${(100 * day) / days}%`;
    const down = (value) => `${100 * (1 - value / top)}%`;
    const width = across(0.8);
    const bar = (kind, day, value) =>
      shape("rect", { class: kind, x: across(day + 0.1), width, y: down(value), height: down(top - value) });
    const stroke = (kind, day, value) =>
      shape("line", { class: kind, x1: across(day + 0.1), x2: across(day + 0.9), y1: down(value), y2: down(value) });
    svg.replaceChildren(
      ...Array.from({ length: days }, (_, day) => bar("arcade-day", day, top)),
      ...yours.flatMap((value, day) => [bar("arcade-bar", day, value), stroke("arcade-cap", day, value)]),
      ...best.map((value, day) => stroke("arcade-best", day, value)),
      ...(next === undefined ? [] : [bar("arcade-next", yours.length, next)]),
    );
  }

  window.arcade.pictures = { drawCrowd, drawDays };
}
