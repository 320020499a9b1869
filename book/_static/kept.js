// What the book remembers for a reader. It stays in this browser, and is never sent anywhere.
// The event `book-kept` tells of each change, from any tab. Its detail is the name, or null if any may have changed.
{
  // Several books may share one origin, as they do on GitHub Pages.
  const prefix = `creators-and-the-algorithm ${new URL(window.book.root).pathname} `;
  const announce = (name) => dispatchEvent(new CustomEvent("book-kept", { detail: name }));

  const storedNames = () => {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
    } catch {
      return []; // the reader has turned storage off
    }
  };

  window.book.kept = {
    // What the browser refused to store. It lasts until the reader leaves the page.
    unsaved: new Map(),

    // The value kept under a name, or null.
    get(name) {
      if (this.unsaved.has(name)) return this.unsaved.get(name);
      try {
        return JSON.parse(localStorage.getItem(prefix + name));
      } catch {
        return null;
      }
    },

    // Keeps a value, or forgets the name if the value is null. False if the browser refused.
    set(name, value) {
      let isStored = true;
      this.unsaved.delete(name);
      try {
        if (value === null) localStorage.removeItem(prefix + name);
        else localStorage.setItem(prefix + name, JSON.stringify(value));
      } catch {
        isStored = false;
        if (value !== null) this.unsaved.set(name, value);
      }
      announce(name);
      return isStored;
    },

    // Notes that the exercise with this label has been answered rightly.
    finish(label) {
      return this.set(`finished ${label}`, true);
    },

    // Every name that has a value, in order.
    names() {
      return [...new Set([...storedNames(), ...this.unsaved.keys()])].sort();
    },
  };

  addEventListener("storage", ({ key }) => {
    if (key === null) announce(null); // all storage was cleared
    else if (key.startsWith(prefix)) announce(key.slice(prefix.length));
  });
  // Back may bring a page out of the browser's memory, where it heard of no change.
  addEventListener("pageshow", (event) => event.persisted && announce(null));
}
