// Lands a link on its passage, and takes Back to the same place with the same folds open.
// The browser's own attempt comes too early: setting the formulas then moves everything.
{
  const PAUSE = 250; // milliseconds of rest before a place is saved, since browsers ration writes to the history
  const folds = [...document.querySelectorAll("article details")];
  const blocks = [...document.querySelectorAll("article :is(h1, h2, h3, p, summary, dt, div.math)")];
  const saved = history.state?.place;
  let readerHasMoved = false;
  let timer;

  const top = (block) => block.getBoundingClientRect().top;
  const isShown = (block) => !block.closest("details:not([open]) > :not(summary)") && block.offsetHeight > 0;

  // The place is a block and its height in the window, which survives a change in what lies above it.
  const save = () => {
    clearTimeout(timer);
    const block = blocks.findIndex((block) => isShown(block) && top(block) >= 0);
    const open = folds.flatMap((fold, number) => (fold.open ? [number] : []));
    const place = { open, block, top: block < 0 ? 0 : top(blocks[block]) };
    history.replaceState({ ...history.state, place }, "");
  };
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE);
  };

  const unfold = (place) => folds.forEach((fold, number) => (fold.open = place.open.includes(number)));
  const returnTo = (place) => blocks[place.block] && scrollBy(0, top(blocks[place.block]) - place.top);

  const land = () => {
    const target = document.querySelector("article :target");
    if (!target) return;
    for (const fold of folds) {
      if (fold.contains(target) || fold.parentElement === target) fold.open = true;
    }
    target.scrollIntoView();
  };

  if (saved) unfold(saved);
  for (const input of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(input, () => (readerHasMoved = true), { once: true, passive: true });
  }
  addEventListener("click", save, true);
  addEventListener("submit", save, true);
  addEventListener("hashchange", () => {
    const place = history.state?.place;
    if (!place) return land();
    unfold(place);
    returnTo(place);
  });

  window.book.settled.then(() => {
    if (!readerHasMoved) {
      if (saved) returnTo(saved);
      else land();
    }
    addEventListener("scroll", saveSoon);
    addEventListener("toggle", saveSoon, true);
  });
}
