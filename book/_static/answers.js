// Checks the numbers that a reader types under a pencil exercise. book/_ext/answers.py writes the forms.
{
  const { kept, readNumber } = window.book;
  const ROUNDING = 4 * Number.EPSILON; // so that 0.19 is within 0.01 of 0.18, as it is on paper
  const MOST_DIGITS = 17; // all that a floating-point number holds
  const IN_PER_CENT = /%|per ?cent/i;

  const isWithin = (tolerance, one, other) =>
    Math.abs(one - other) <= tolerance + ROUNDING * Math.max(Math.abs(one), Math.abs(other));
  const asked = (box) => box.labels[0].textContent;

  // What kind of verdict a box earns, and its words.
  const judge = (box) => {
    if (!box.value.trim()) return ["unread", "Type a number here."];
    let typed;
    try {
      typed = readNumber(box.value);
    } catch (error) {
      return ["unread", error.message];
    }
    const [exact, tolerance] = [Number(box.dataset.value), Number(box.dataset.tolerance)];
    // Where the label asks for per cent, 18% may mean 18.
    const meanings = typed.isPercentage && IN_PER_CENT.test(asked(box)) ? [typed.value, 100 * typed.value] : [typed.value];
    if (meanings.some((value) => isWithin(tolerance, value, exact))) return ["right", "Right."];
    const rounded = typed.digits ? Number(exact.toPrecision(Math.min(typed.digits, MOST_DIGITS))) : NaN;
    if (meanings.some((value) => isWithin(0, value, rounded))) return ["close", "Right so far. Give more digits."];
    return ["wrong", "Not yet."];
  };

  const say = (box, kind = "", words = "") => {
    const verdict = box.nextElementSibling;
    // A screen reader hears several verdicts at once, so each names its box.
    const subject = Object.assign(document.createElement("span"), { className: "visually-hidden" });
    subject.textContent = words && `${asked(box)}: `;
    verdict.replaceChildren(subject, words);
    verdict.dataset.kind = kind;
    box.ariaInvalid = kind === "unread";
  };

  for (const form of document.querySelectorAll("article .answer-form")) {
    const name = `answer ${form.dataset.exercise}`;
    const boxes = [...form.querySelectorAll("input")];

    const restore = () => {
      for (const box of boxes) {
        const typed = kept.get(name)?.[asked(box)] ?? "";
        if (box.value === typed) continue;
        box.value = typed;
        say(box);
      }
    };

    form.addEventListener("input", (event) => {
      say(event.target);
      const typed = boxes.filter((box) => box.value).map((box) => [asked(box), box.value]);
      kept.set(name, typed.length ? Object.fromEntries(typed) : null);
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const verdicts = boxes.map(judge);
      boxes.forEach((box, at) => say(box, ...verdicts[at]));
      if (verdicts.every(([kind]) => kind === "right")) kept.finish(form.dataset.exercise);
    });
    addEventListener("book-kept", restore);
    restore();
  }
}
