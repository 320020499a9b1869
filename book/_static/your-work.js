// The foot of the contents, where a reader downloads or forgets all that the book has kept.
{
  const { kept } = window.book;
  const FILE = "creators-and-the-algorithm-work.txt";
  const QUESTION = "Forget every guess, answer and piece of code that this book has kept? This cannot be undone.";
  const REFUSED = "This browser will not save your work. Download it before you leave this page.";
  const NOTHING = "Nothing is kept yet.";

  const panel = document.querySelector("#your-work");
  const say = (words) => {
    const status = panel.querySelector("[role='status']");
    if (status.textContent !== words) status.textContent = words;
  };

  // Code is written as it was typed, so that it can be copied out of the file and run.
  const entry = (name) => {
    const value = kept.get(name);
    return `# ${name}\n${typeof value === "string" ? value : JSON.stringify(value, null, 2)}\n`;
  };

  const download = () => {
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(kept.names().map(entry).join("\n").toWellFormed())}`;
    Object.assign(document.createElement("a"), { href, download: FILE }).click();
  };

  const forget = () => {
    if (!confirm(QUESTION)) return;
    for (const name of kept.names()) kept.set(name, null);
    say("All forgotten.");
  };

  // A page with no contents has no panel.
  if (panel) {
    for (const [name, act] of Object.entries({ download, forget })) {
      panel.querySelector(`[name='${name}']`).addEventListener("click", () => (kept.names().length ? act() : say(NOTHING)));
    }
    addEventListener("book-kept", () => say(kept.unsaved.size ? REFUSED : ""));
  }
}
