// Shows what a reader has finished: a tick on each exercise, and a count beside each chapter in the contents.
{
  const { book } = window;
  const { kept } = book;
  const isFinished = (label) => kept.get(`finished ${label}`) === true;
  const span = (className, textContent) => Object.assign(document.createElement("span"), { className, textContent });
  const pageAt = (address) => new URL(address, book.root).pathname.replace(/\.html$/, ""); // a host may drop the ending

  const tickExercises = () => {
    for (const title of document.querySelectorAll("article .exercise[id] > .admonition-title")) {
      const label = title.parentElement.id;
      title.querySelector(".finished-mark")?.remove();
      const words = kept.unsaved.has(`finished ${label}`) ? " Finished, but not saved" : " Finished";
      if (isFinished(label)) title.append(span("finished-mark finished-all", words));
    }
    for (const box of document.querySelectorAll("[data-finishes]")) box.checked = isFinished(box.dataset.finishes);
  };

  const countInContents = async () => {
    if (kept.names().some((name) => name.startsWith("finished "))) await book.load("exercise-labels.js");
    const labelsOf = new Map(Object.entries(book.exerciseLabels ?? {}).map(([page, labels]) => [pageAt(page), labels]));
    for (const link of document.querySelectorAll(".bd-links a.reference")) {
      const labels = labelsOf.get(pageAt(link.href)) ?? [];
      const count = labels.filter(isFinished).length;
      link.querySelector(".finished-mark")?.remove();
      if (!count) continue;
      const mark = span(count === labels.length ? "finished-mark finished-all" : "finished-mark", "");
      const figures = Object.assign(span("", `${count}/${labels.length}`), { ariaHidden: true });
      mark.append(figures, span("visually-hidden", `, ${count} of ${labels.length} exercises finished`));
      link.append(mark);
    }
  };

  const showProgress = () => {
    tickExercises();
    countInContents();
  };

  addEventListener("change", ({ target }) => {
    if (target.dataset?.finishes) kept.set(`finished ${target.dataset.finishes}`, target.checked || null);
  });
  addEventListener("book-kept", ({ detail: name }) => {
    if (name === null || name.startsWith("finished ")) showProgress();
  });
  showProgress();
}
