// One coding exercise: its editor, its buttons and what Python answered.
{
  const { book } = window;
  const python = new book.Python(); // one for the whole page
  const benches = [];

  const MARKUP = `
    <div class="workbench-editor"></div>
    <div class="workbench-buttons">
      <button type="button" data-do="run">Run</button>
      <button type="button" data-do="check">Check</button>
      <button type="button" data-do="stop">Stop</button>
      <button type="button" data-do="restart">Start over</button>
      <button type="button" data-do="download">Download</button>
    </div>
    <p class="workbench-hint"><span class="workbench-size"></span>
      <span class="workbench-keys">Shift+Enter runs. Esc, then Tab, leaves the editor.</span></p>
    <p class="workbench-unsaved" role="alert"></p>
    <progress aria-label="Loading Python" hidden></progress>
    <div class="workbench-result">
      <p class="workbench-status" role="status"></p>
      <pre class="workbench-printed" tabindex="0" role="group" aria-label="What your code printed"></pre>
      <pre class="workbench-details" tabindex="0" role="group" aria-label="Details"></pre>
    </div>`;
  const HEADLINES = {
    ran: "It ran.",
    error: "Your code raised an error.",
    right: "Right. Every check passes.",
    wrong: "Not yet.",
    "not attempted": "Nothing to check yet.",
  };
  const SILENT = "It ran, and printed nothing. To see a value, put it on the last line, or print it.";
  const UNSAVED = "This browser will not keep your work. Download it before you leave.";

  book.Workbench = class {
    static working = null; // the bench that Python is busy with

    constructor(place) {
      this.place = place;
      this.task = JSON.parse(place.dataset.task);
      this.name = `code ${this.task.label}`;
      place.innerHTML = MARKUP;
      place.role = "group";
      place.ariaLabel = `Your answer: ${this.task.title}`;
      this.part("hint").id = `${this.task.label}-hint`;
      this.editor = new book.Editor(this.part("editor"), {
        code: this.keptCode(),
        label: `Your code: ${this.task.title}`,
        hint: this.part("hint").id,
        onChange: () => this.edited(),
        onRun: () => this.press("run"),
      });
      for (const button of place.querySelectorAll("button")) button.onclick = () => this.press(button.dataset.do);
      // Otherwise the next key pressed here would overwrite work done since in another tab, or before Back.
      addEventListener("book-kept", () => this.catchUp());
      benches.push(this);
      this.showButtons();
    }

    part(name) {
      return this.place.querySelector(`.workbench-${name}`);
    }

    keptCode() {
      return book.kept.get(this.name) ?? this.task.starter;
    }

    catchUp() {
      if (this.keptCode() !== this.editor.code) this.editor.code = this.keptCode();
    }

    edited() {
      const { code } = this.editor;
      const isStored = book.kept.set(this.name, code === this.task.starter ? null : code);
      this.part("unsaved").textContent = isStored ? "" : UNSAVED;
      this.markIfOld();
    }

    markIfOld() {
      this.part("result").classList.toggle("is-old", this.editor.code !== (this.codeRun ?? this.editor.code));
    }

    // Buttons are marked and not disabled, so that the one just pressed keeps the keyboard's focus.
    canDo(action) {
      const { working } = book.Workbench;
      return { run: !working, check: !working, stop: Boolean(working) }[action] ?? true;
    }

    showButtons() {
      for (const button of this.place.querySelectorAll("button")) button.ariaDisabled = !this.canDo(button.dataset.do);
      const size = `The first run loads Python, about ${book.Python.megabytes} MB. Your code stays in this browser.`;
      this.part("size").textContent = python.isReady ? "" : size;
    }

    press(action) {
      if (this.canDo(action)) this[action]();
    }

    run() {
      this.ask({}, "Running…");
    }

    check() {
      this.ask({ answers: this.task.answers, checks: this.task.checks }, "Checking…");
    }

    stop() {
      python.stop();
    }

    restart() {
      const hasWork = this.editor.code !== this.task.starter;
      if (hasWork && confirm("Replace your code with the starter?")) this.editor.code = this.task.starter;
    }

    download() {
      const { label, title, setup } = this.task;
      const program = `# ${title}\n\n${setup}\n\n\n# Your code\n${this.editor.code}\n`;
      const href = URL.createObjectURL(new Blob([program], { type: "text/x-python" }));
      Object.assign(document.createElement("a"), { href, download: `${label.replaceAll("-", "_")}.py` }).click();
    }

    say(status, headline, details = "") {
      this.part("result").dataset.status = status;
      this.part("status").textContent = headline;
      this.part("details").textContent = details;
    }

    async ask(checking, activity) {
      const bar = this.place.querySelector("progress");
      const printed = this.part("printed");
      const onLoading = (fraction) => {
        if (fraction < 1) return (bar.value = fraction);
        bar.removeAttribute("value");
        this.say("busy", "Starting Python…");
      };
      const onStart = () => {
        bar.hidden = true;
        this.say("busy", activity);
      };
      const onReport = (text) => printed.append(text);

      printed.textContent = "";
      bar.hidden = python.isReady;
      bar.value = 0;
      this.codeRun = this.editor.code;
      this.markIfOld();
      this.say("busy", python.isReady ? activity : `Loading Python, about ${book.Python.megabytes} MB…`);
      setWorking(this);
      try {
        const request = { setup: this.task.setup, code: this.codeRun, ...checking };
        this.show(await python.call("companion.practice.page.run", request, { onLoading, onStart, onReport }));
      } catch (error) {
        this.say(error.name === "AbortError" ? "stopped" : "failed", error.message);
      }
      bar.hidden = true;
      setWorking(null);
    }

    show({ status, details }) {
      const isSilent = status === "ran" && !this.part("printed").textContent;
      this.say(status, isSilent ? SILENT : HEADLINES[status], status === "right" ? "" : details);
      if (status === "right") book.kept.finish(this.task.label);
    }
  };

  function setWorking(bench) {
    book.Workbench.working = bench;
    for (const each of benches) each.showButtons();
  }
}
