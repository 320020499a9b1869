// Turns each coding exercise into a workbench as it comes into view, or says why that cannot be done here.
{
  const { book } = window;
  const places = document.querySelectorAll(".workbench");

  function explain(place, reason) {
    place.querySelector(".workbench-elsewhere").prepend(`${reason} `);
  }

  async function open(place) {
    try {
      await book.load(`runtime/editor.js?version=${book.Python.version}`);
    } catch {
      return explain(place, "The editor could not be loaded. Check the connection, and reload the page.");
    }
    new book.Workbench(place);
  }

  const watcher = new IntersectionObserver(
    (changes) => {
      for (const { target } of changes.filter((change) => change.isIntersecting)) {
        watcher.unobserve(target);
        open(target);
      }
    },
    { rootMargin: "100% 0px" }, // a screen ahead, so that nothing moves under the reader's eyes
  );

  for (const place of places) {
    if (book.Python.obstacle) explain(place, book.Python.obstacle);
    else watcher.observe(place);
  }
}
