// Reads a number as a person types it: 0.25, 0,25, 1 000, 1,234.5, −3, 1/3, 18%, 2e-3 or 2×10^-3.
{
  const UNREADABLE = "This cannot be read as a number. Work it out, and type it like 0.25, 1/4, 25% or 2.5e-1.";
  const PARTS = /^(?<sign>[+-]?)(?<figures>[\d.,' ]+)(?:e(?<exponent>[+-]?\d+))?$/;
  const THOUSANDS = /^[1-9]\d{0,2}(?<separator>[.,' ])\d{3}(?:\k<separator>\d{3})*(?:(?!\k<separator>)[.,]\d*)?$/;
  const ONE_MARK = /^[1-9]\d{0,2}[.,]\d{3}$/;
  const DECIMAL = /^\d*(?:[.,](?:\d{3} )*\d*)?$/;

  // The figures with a decimal point, and with nothing between their groups.
  const plainly = (figures) => {
    const decimal = figures.replace(",", ".").replaceAll(" ", "");
    if (ONE_MARK.test(figures)) {
      if (figures.includes(".")) return figures; // a point means what it does in the book
      throw new RangeError(`That comma could mean two things. Type ${figures.replace(",", "")} or ${decimal}.`);
    }
    const separator = THOUSANDS.exec(figures)?.groups.separator;
    if (separator) return figures.replaceAll(separator, "").replace(",", ".");
    if (DECIMAL.test(figures)) return decimal;
    throw new RangeError(UNREADABLE);
  };

  const readDecimal = (text) => {
    const parts = PARTS.exec(text)?.groups;
    if (!parts) throw new RangeError(UNREADABLE);
    const figures = plainly(parts.figures);
    // The zeros of 2900 may only fill places, but those of 2.900 are meant.
    const significant = (figures.includes(".") ? figures.replace(".", "") : figures.replace(/0+$/, "")).replace(/^0+/, "");
    return { value: Number(`${parts.sign}${figures}e${parts.exponent ?? 0}`), digits: significant.length };
  };

  // Gives the value, its significant digits (0 for a fraction, which is exact), and whether it was a percentage.
  // Throws a RangeError whose message is for the reader.
  window.book.readNumber = (typed) => {
    const text = typed
      .toLowerCase()
      .replace(/[−–]/g, "-")
      .replaceAll("’", "'")
      .replace(/\s+/g, " ")
      .replace(/ ?([-+/%e×x*^]) ?/g, "$1")
      .replace(/[×x*]10\^/g, "e")
      .trim();
    const isPercentage = text.endsWith("%");
    const [above, below, ...more] = text.replace(/%$/, "").split("/").map(readDecimal);
    const value = above.value / (below?.value ?? 1) / (isPercentage ? 100 : 1);
    if (more.length || !Number.isFinite(value)) throw new RangeError(UNREADABLE);
    return { value, digits: below ? 0 : above.digits, isPercentage };
  };
}
