// Loaded into a page by test_figures.py. Each check returns what is wrong with a figure, in words.
window.checks = (() => {
  "use strict";
  const SLACK = 1; // pixels, for rounding
  const box = (element) => element.getBoundingClientRect();
  const part = (figure, name) => figure.querySelector(`.figure-${name}`);
  const press = (figure, tool) => figure.querySelector(`[data-tool=${tool}]`)?.click();
  const unmet = (demands) => Object.keys(demands).filter((words) => !demands[words]);
  const within = (inner, outer) =>
    Math.min(inner.left - outer.left, inner.top - outer.top, outer.right - inner.right, outer.bottom - inner.bottom) >
    -SLACK;

  function windowBelowBars(figure) {
    figure.scrollIntoView({ block: "start", behavior: "instant" });
    const bars = [...document.querySelectorAll(".bd-header-article, .bd-header")].map((bar) => box(bar).bottom);
    return { left: 0, top: Math.max(0, ...bars), right: innerWidth, bottom: innerHeight };
  }

  function smallestLabel(figure) {
    const labels = [...part(figure, "stage").querySelectorAll("text")];
    const scale = part(figure, "stage").firstElementChild.getScreenCTM().a;
    return Math.min(...labels.map((label) => scale * label.getAttribute("font-size")));
  }

  function labelsAreWhole(figure) {
    const stage = part(figure, "stage");
    return [...stage.querySelectorAll("text")].every((label) => within(box(label), box(stage)));
  }

  function look(figure) {
    const page = getComputedStyle(figure.closest("article"));
    const labels = [...figure.querySelectorAll("text")].map((label) => getComputedStyle(label));
    const blue = figure.querySelector("[stroke*=figure-blue]");
    const isDark = document.documentElement.dataset.theme === "dark";
    const grounds = [figure, figure.parentElement].map((each) => getComputedStyle(each).backgroundColor);
    return unmet({
      "is vector": !figure.querySelector("image, img"),
      "has a caption": figure.querySelector("figcaption").textContent.trim(),
      "has the page's font": labels.every((label) => label.fontFamily === page.fontFamily),
      "has the page's ink": labels.some((label) => label.fill === page.color),
      "has the page's ground": grounds.every((ground) => ground === "rgba(0, 0, 0, 0)"),
      "has the theme's blue": !blue || (getComputedStyle(blue).stroke !== "rgb(0, 114, 178)") === isDark,
    });
  }

  function laptop(figure) {
    const visible = windowBelowBars(figure);
    const controls = part(figure, "controls");
    return unmet({
      "fits a laptop": within(box(figure), visible),
      "has its controls beside it": !controls || box(controls).left >= box(part(figure, "stage")).right,
      "has labels of 11 px on a laptop": smallestLabel(figure) >= 11,
      "has whole labels": labelsAreWhole(figure),
    });
  }

  function phone(figure) {
    const visible = windowBelowBars(figure);
    const parts = [...figure.querySelectorAll(".figure-stage, .figure-controls")];
    const targets = [...figure.querySelectorAll("input, button")].map(box);
    return unmet({
      "is in view with its controls on a phone": parts.every((each) => within(box(each), visible)),
      "has labels of 9 px on a phone": smallestLabel(figure) >= 9,
      "has targets of 24 px on a phone": targets.every(({ width, height }) => Math.min(width, height) >= 24),
    });
  }

  function lecture(figure) {
    figure.requestFullscreen = null; // the browser's own comes late, and has a test to itself
    press(figure, "pin"); // its note takes room too
    press(figure, "lecture");
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const words = [...figure.querySelectorAll("span, label, button, figcaption")];
    const faults = unmet({
      "fills the screen": within(screen, box(figure)),
      "fits the screen": [...figure.children].every((each) => within(box(each), screen)),
      "has labels of 24 px in a lecture": smallestLabel(figure) >= 24,
      "has controls of 24 px in a lecture": words.every((each) => parseFloat(getComputedStyle(each).fontSize) >= 24),
      "has whole labels in a lecture": labelsAreWhole(figure),
    });
    press(figure, "lecture");
    press(figure, "pin");
    return faults;
  }

  // Every stop of each control in turn, with the others as they open.
  function controls(figure) {
    const stage = part(figure, "stage");
    const data = JSON.parse(figure.querySelector("script").textContent);
    return data.controls.flatMap(({ label, texts }, at) => {
      const input = figure.querySelector("form").elements[`control-${at}`];
      const seen = texts.map((_, position) => {
        input.value = position;
        figure.querySelector("form").dispatchEvent(new Event("input"));
        return { picture: stage.innerHTML, words: stage.getAttribute("aria-label") };
      });
      press(figure, "reset");
      return unmet({
        [`changes with ${label}`]: new Set(seen.map(({ picture }) => picture)).size > 1,
        [`says each ${label}`]: texts.every((text, position) => seen[position].words.includes(`${label}: ${text}`)),
        [`has buttons for a named ${label}`]: input.type !== "range" || texts.some((text) => /^-?\d/.test(text)),
      });
    });
  }

  // In the order of the text, so that each must undo the one before.
  function suggestions(figure) {
    const { name, controls } = JSON.parse(figure.querySelector("script").textContent);
    const links = [...document.querySelectorAll("a.figure-try")].filter((link) => link.hash === `#${figure.id}`);
    return links.flatMap((link) => {
      const asked = new URLSearchParams(link.search);
      const stop = ({ keyword, texts, opening }) => asked.get(`${name}.${keyword}`) ?? texts[opening];
      const setting = controls.map((control) => `${control.label}: ${stop(control)}`).join(", ");
      link.click();
      const shown = part(figure, "stage").getAttribute("aria-label");
      return unmet({ [`obeys "${link.textContent}"`]: shown.endsWith(`(${setting})`) });
    });
  }

  const all = { look, laptop, phone, lecture, controls, suggestions };
  return (names) =>
    [...document.querySelectorAll(".companion-figure")].flatMap((figure, at) =>
      names.flatMap((name) => all[name](figure)).map((demand) => `${figure.id || `figure ${at + 1}`} fails: it ${demand}`),
    );
})();
