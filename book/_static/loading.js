// What the other scripts share: loading a file only when it is needed, and typesetting what they add to the page.
window.book = {
  root: new URL(document.documentElement.dataset.content_root, location.href).href,
  loading: new Map(),

  // Runs a script of _static, once.
  load(file) {
    if (!this.loading.has(file)) {
      const script = Object.assign(document.createElement("script"), { src: `${this.root}_static/${file}` });
      const loaded = new Promise((resolve, reject) => {
        script.onload = resolve;
        script.onerror = () => {
          this.loading.delete(file); // the connection may come back
          reject(new Error(`Could not load ${file}.`));
        };
      });
      this.loading.set(file, loaded);
      document.head.append(script);
    }
    return this.loading.get(file);
  },

  // Sets the formulas in an element. A page with none of its own has not loaded MathJax.
  async typeset(element) {
    if (!element.querySelector(".math")) return;
    if (!window.MathJax?.version) {
      window.MathJax ??= { options: { enableMenu: false }, startup: { typeset: false } };
      await this.load("mathjax/tex-chtml.js");
    }
    await window.MathJax.startup.promise;
    window.MathJax.typeset([element]);
  },

  // Resolves when the page has its final layout: formulas set, and typefaces loaded.
  settled: new Promise((resolve) => addEventListener("load", resolve)).then(async () => {
    await window.MathJax?.startup?.promise;
    document.body.getBoundingClientRect(); // a layout, which asks for the formulas' typefaces
    await document.fonts.ready;
  }),
};
