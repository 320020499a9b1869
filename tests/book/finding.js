// What must hold on every page, at the width of a phone. Evaluates to a function that lists the faults.
async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const brief = (element) => element.outerHTML.slice(0, 100);
  const faults = [];
  await frame();

  const scrolls = (box) => box.scrollWidth > box.clientWidth + 1;
  for (const formula of all("article .math, article mjx-container")) {
    if (formula.tabIndex >= 0 && !scrolls(formula)) faults.push(`a formula is a tab stop: ${brief(formula)}`);
  }

  const names = all("article summary").map((summary) => summary.ariaLabel ?? summary.textContent);
  names.forEach((name, at) => (!name || names.indexOf(name) < at) && faults.push(`a fold has no name of its own: ${name}`));

  // One of each kind of control stands for the rest.
  const controls = all("main :is(a[href], button, summary, [tabindex='0'])").filter((each) => each.checkVisibility());
  for (const control of new Map(controls.map((each) => [each.tagName + each.classList[0], each])).values()) {
    control.focus({ focusVisible: true, preventScroll: true });
    const style = getComputedStyle(control);
    const hasRing = style.outlineStyle !== "none" && parseFloat(style.outlineWidth) >= 2 && style.clipPath === "none";
    if (document.activeElement === control && !hasRing) faults.push(`focus does not show: ${brief(control)}`);
    control.blur();
  }
  dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));

  // The theme's button for "back to top" would appear on the way up.
  for (const part of [0.6, 0.5]) {
    scrollTo(0, part * (document.documentElement.scrollHeight - innerHeight));
    await frame();
  }
  const bar = document.querySelector(".bd-header-article").getBoundingClientRect().bottom;
  for (let y = bar + 5; y < innerHeight; y += 30) {
    const cover = document.elementFromPoint(innerWidth / 2, y);
    if (!cover.closest("main") && !cover.querySelector("main")) faults.push(`the text is covered: ${brief(cover)}`);
  }

  const drawer = document.querySelector("#pst-secondary-sidebar-modal");
  if (document.querySelector("#pst-secondary-sidebar a")) {
    document.querySelector(".secondary-toggle").click();
    if (!drawer.open) faults.push("the drawer does not open");
    const choice = [...drawer.querySelectorAll("a")].find((link) => link.checkVisibility());
    // The theme takes a click with no position for one outside the drawer, and closes it.
    await Promise.all(drawer.getAnimations().map((sliding) => sliding.finished));
    const { left, right, y } = choice.getBoundingClientRect();
    choice.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX: (left + right) / 2, clientY: y + 1 }));
    await frame();
    const { top } = document.querySelector(":target").getBoundingClientRect();
    if (drawer.open) faults.push("the drawer stays open after a choice");
    if (top < bar - 1 || top > innerHeight) faults.push(`${choice.hash} lands at ${top}, out of view`);
  }
  return faults;
};
