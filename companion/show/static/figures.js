// Works the figures that markup.py writes: controls, play, reset, pin, full screen, the address and "try this" links.
(() => {
  "use strict";

  class Figure {
    constructor(element) {
      Object.assign(this, JSON.parse(element.querySelector("script").textContent));
      this.element = element;
      this.stage = element.querySelector(".figure-stage");
      this.form = element.querySelector("form");
      this.pinned = this.timer = null;
      this.lecturing = false;

      element.querySelector(".figure-tools").hidden = false;
      for (const button of element.querySelectorAll("[data-tool]")) {
        button.addEventListener("click", () => this[button.dataset.tool]());
      }
      this.form?.addEventListener("input", () => {
        this.pause();
        this.paint();
      });
      this.form?.addEventListener("change", () => this.writeAddress()); // browsers ration changes of address
      this.form?.addEventListener("submit", (event) => event.preventDefault());
      element.addEventListener("fullscreenchange", () => this.lecture(document.fullscreenElement === element));
      document.addEventListener("keydown", (event) => event.key === "Escape" && this.lecturing && this.lecture(false));
      addEventListener("resize", () => this.lecturing && this.paint());
    }

    tool(name) {
      return this.element.querySelector(`[data-tool=${name}]`);
    }

    input(at) {
      return this.form.elements[`control-${at}`];
    }

    // A setting is one position a control.
    get setting() {
      return this.controls.map((_, at) => Number(this.input(at).value));
    }

    set setting(positions) {
      positions.forEach((position, at) => (this.input(at).value = position));
      this.paint();
    }

    inWords(setting) {
      return this.controls.map(({ label, texts }, at) => `${label}: ${texts[setting[at]]}`).join(", ");
    }

    frame(setting) {
      const index = this.controls.reduce((sum, { texts }, at) => sum * texts.length + setting[at], 0);
      return this.frames[index].at(this.lecturing && innerWidth > innerHeight ? -1 : 0);
    }

    paint() {
      const setting = this.setting;
      const frame = this.frame(setting);
      const ghost = this.pinned && this.frame(this.pinned);
      const haunted = ghost?.scales === frame.scales;
      const svg = this.stage.firstElementChild;
      const text = (numbers) => numbers.map((number) => this.lines[number]).join("");
      const pinnedMarks = haunted ? text(ghost.marks) : "";
      svg.setAttribute("viewBox", frame.view);
      svg.innerHTML = `${text(frame.marks)}<g class="figure-ghost">${pinnedMarks}</g>${text(frame.labels)}`;
      const { width, height } = svg.viewBox.baseVal;
      this.element.classList.toggle("figure-wide", width > 2 * height);
      if (!this.form) return;

      this.stage.setAttribute("aria-label", `${this.alt} (${this.inWords(setting)})`);
      const note = ghost ? this.notes[haunted ? 0 : 1] + this.inWords(this.pinned) : "";
      const status = this.element.querySelector(".figure-note");
      if (status.textContent !== note) status.textContent = note; // or a screen reader would repeat it
      this.controls.forEach(({ texts }, at) => {
        const slider = this.input(at);
        if (slider.type !== "range") return;
        slider.setAttribute("aria-valuetext", texts[setting[at]]);
        slider.parentElement.querySelector("b").textContent = texts[setting[at]];
      });
    }

    play() {
      if (this.timer) return this.pause();
      const main = this.input(this.main);
      const last = this.controls[this.main].texts.length - 1;
      const moveTo = (position) => {
        main.value = position;
        this.paint();
        if (position === last) this.pause();
      };
      // It goes on from a pause, and otherwise starts at the beginning.
      if (main.value !== this.pausedAt || Number(main.value) === last) moveTo(0);
      this.timer = setInterval(() => moveTo(Number(main.value) + 1), this.stepMilliseconds);
      this.tool("play").textContent = "Pause";
    }

    pause() {
      if (!this.timer) return;
      clearInterval(this.timer);
      this.timer = null;
      this.pausedAt = this.input(this.main).value;
      this.tool("play").textContent = "Play";
      this.writeAddress();
    }

    pin(on = !this.pinned) {
      this.pinned = on ? this.setting : null;
      this.tool("pin").setAttribute("aria-pressed", on);
      this.paint();
    }

    reset() {
      this.pin(false);
      this.follow("");
      this.writeAddress();
    }

    // Where a browser has no full screen, as on an iPhone, the class alone fills the window.
    lecture(on = !this.lecturing) {
      this.lecturing = on;
      this.element.classList.toggle("figure-lecture", on);
      this.tool("lecture").setAttribute("aria-pressed", on);
      if (on && !document.fullscreenElement) this.element.requestFullscreen?.().catch(() => {});
      if (!on && document.fullscreenElement) document.exitFullscreen();
      this.paint();
      if (!on) this.element.scrollIntoView({ block: "nearest", behavior: "instant" });
    }

    // Take the setting that a query names, with every other control as it opens. Returns whether it named any.
    follow(search) {
      const query = new URLSearchParams(search);
      const named = this.controls.map(({ keyword, texts }) => texts.indexOf(query.get(`${this.name}.${keyword}`)));
      this.pause();
      this.setting = named.map((position, at) => (position < 0 ? this.controls[at].opening : position));
      return named.some((position) => position >= 0);
    }

    writeAddress() {
      const address = new URL(location.href);
      const setting = this.setting;
      this.controls.forEach(({ keyword, texts, opening }, at) => {
        if (setting[at] === opening) address.searchParams.delete(`${this.name}.${keyword}`);
        else address.searchParams.set(`${this.name}.${keyword}`, texts[setting[at]]);
      });
      history.replaceState(history.state, "", address);
    }

    serveLinks() {
      for (const link of document.querySelectorAll("a.figure-try")) {
        if (link.hash !== `#${this.element.id}`) continue;
        link.addEventListener("click", (event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the reader wants a new tab
          event.preventDefault();
          this.follow(link.search);
          this.writeAddress();
          this.element.scrollIntoView({ block: "nearest" });
        });
      }
    }
  }

  // An address with a setting and no anchor leads to its widget, once the formulas above it have their sizes.
  function land(element) {
    if (location.hash || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      element.scrollIntoView({ block: "start", behavior: "instant" });
    });
  }

  function start() {
    const named = [];
    for (const element of document.querySelectorAll(".companion-figure:has(> .figure-tools[hidden])")) {
      const figure = new Figure(element);
      if (!figure.form) continue;
      if (figure.follow(location.search)) named.push(element);
      figure.serveLinks();
      addEventListener("popstate", () => figure.follow(location.search));
    }
    if (named.length) land(named[0]);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
