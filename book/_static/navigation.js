// Repairs to getting about: a drawer closes after a choice, and only a formula that scrolls is a tab stop.
{
  // The theme's name for this button leaves out some of the words that it shows.
  for (const button of document.querySelectorAll(".search-button-field")) button.removeAttribute("aria-label");

  for (const dialog of document.querySelectorAll("dialog[id^='pst-']")) {
    dialog.addEventListener("click", (event) => {
      if (event.target.closest("a[href]") && !event.ctrlKey && !event.metaKey) dialog.close();
    });
  }

  // The keyboard must be able to scroll a formula that is wider than the screen.
  const widths = new ResizeObserver((changes) => {
    for (const { target: formula } of changes) {
      if (formula.scrollWidth > formula.clientWidth + 1) formula.tabIndex = 0;
      else formula.removeAttribute("tabindex");
    }
  });
  window.book.settled.then(() => document.querySelectorAll("article div.math").forEach((box) => widths.observe(box)));
}
