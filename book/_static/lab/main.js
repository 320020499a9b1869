// Puts the laboratory together. It owns the state, and keeps the address, the solver and the pictures in step with it.
window.book.load("python/client.js").then(() => {
  const { lab } = window.book;
  const { html, button, copyButton } = lab;
  const REST = 300; // milliseconds without a change, after which the reader has finished moving a control
  const root = document.getElementById("laboratory");

  let state; // the `market`, the `platforms`, and which user is `chosen`
  let isHeld = false; // whether a pointer is down
  let resting = null; // the timer that waits for the end of a change

  const solver = new lab.Solver(draw);
  const status = new lab.Status(solver);
  const controls = new lab.Controls(change);
  const panels = [new lab.Panel(change), new lab.Panel(change)];
  const complaint = html("p", { class: "lab-complaint", role: "alert" });
  const compare = button("", toggleSecond);
  const share = copyButton("Copy the address", () => {
    remember();
    return location.href;
  });
  const reset = button("Reset", () => visit(""));
  const dock = html("div", { class: "lab-dock" }, status.element, controls.element);

  function draw() {
    const settings = lab.settingsOf(state);
    const inUse = panels.slice(0, settings.length);
    root.classList.toggle("lab-comparing", inUse.length > 1);
    panels[1].element.hidden = inUse.length === 1;
    compare.textContent = inUse.length > 1 ? "Show only one" : "Compare two";
    inUse.forEach((panel, at) => {
      panel.receive(inUse.length > 1 ? `Platform ${at + 1}` : "Platform", settings[at], solver.answerTo(settings[at]));
    });
    const top = lab.topEffort(inUse.map(({ shown }) => shown).filter(Boolean));
    for (const panel of inUse) panel.draw(state, top);
    status.show(settings);
  }

  function show() {
    controls.show(state);
    solver.want(lab.settingsOf(state), resting !== null);
  }

  // One dial can limit another. The one that was not touched gives way, in plain view.
  function reconcile() {
    const { market, platforms } = state;
    market.amateurs = Math.min(market.amateurs, market.producers - 1);
    for (const platform of platforms) {
      platform.places = Math.min(platform.places, market.producers);
      if (platform.threshold) Object.assign(platform, { memory: 1, places: 1 });
    }
    state.chosen = Math.min(state.chosen, market.tastes.length - 1);
  }

  function change(edit) {
    const before = lab.queryOf(state);
    edit(state);
    reconcile();
    if (lab.queryOf(state) !== before) {
      complaint.textContent = "";
      clearTimeout(resting);
      resting = setTimeout(settle, REST);
    }
    show();
  }

  function settle() {
    if (isHeld || resting === null) return;
    clearTimeout(resting);
    resting = null;
    remember();
    show();
  }

  // A whole drag is one step of the browser's history.
  function remember() {
    const query = lab.queryOf(state);
    if (query !== location.search) history.pushState(null, "", `${query}#${root.id}`);
  }

  function toggleSecond() {
    const isAdding = state.platforms.length === 1;
    change(({ platforms }) => (isAdding ? platforms.push({ ...platforms[0] }) : platforms.pop()));
    if (isAdding) controls.open(lab.Controls.FIRST_PLATFORM + 1);
  }

  function followAddress() {
    const read = lab.readAddress(location.search);
    state = { ...read.state, chosen: 0 };
    complaint.textContent = read.complaint;
    clearTimeout(resting);
    resting = null;
    show();
  }

  function visit(query) {
    history.pushState(null, "", `${location.pathname}${query}#${root.id}`);
    followAddress();
  }

  root.replaceChildren(
    complaint,
    html("div", { class: "lab-buttons" }, compare, share, reset),
    html("div", { class: "lab-panels" }, ...panels.map(({ element }) => element)),
    dock,
  );
  followAddress();
  addEventListener("popstate", followAddress);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(root);
  // So that whatever takes the focus is scrolled clear of the controls.
  new ResizeObserver(() => root.style.setProperty("--lab-dock-height", `${dock.offsetHeight}px`)).observe(dock);

  root.addEventListener("pointerdown", ({ button }) => (isHeld = button === 0));
  for (const release of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(release, () => {
      isHeld = false;
      settle();
    });
  }

  // Following one of this page's own links the usual way would end Python.
  for (const link of document.querySelectorAll("a.lab-link")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      visit(link.search);
      if (state.platforms.length > 1) controls.open(lab.Controls.FIRST_PLATFORM + 1);
      compare.focus({ preventScroll: true });
      root.scrollIntoView();
    });
  }
});
