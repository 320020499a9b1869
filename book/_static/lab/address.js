// The laboratory's state, to and from the page's address. A state is a market and one or two platforms.
// The limits come from companion/lab/setting.py, which checks each setting again before it is solved.
{
  const { lab } = window.book;
  const { dials, mostUsers, secondPrefix } = lab;
  const LONGEST_QUOTE = 20; // characters of a stranger's address that a message repeats

  const quoted = (text) => `“${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;
  const mapValues = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

  function numberFrom(text, key, { low, high, whole }) {
    const number = text.trim() ? Number(text) : NaN;
    if (number >= low && number <= high && (!whole || Number.isInteger(number))) return number;
    throw new RangeError(`${key} must be a ${whole ? "whole " : ""}number from ${low} to ${high}, not ${quoted(text)}`);
  }

  function requireFit({ market, platforms }) {
    const refuse = (reason) => {
      throw new RangeError(reason);
    };
    if (market.tastes.length > mostUsers) refuse(`there may be at most ${mostUsers} tastes`);
    if (market.weights.length !== market.tastes.length) refuse("there must be as many weights as tastes");
    if (market.amateurs >= market.producers) refuse("there must be fewer amateurs than producers");
    for (const { places, threshold, memory } of platforms) {
      if (places > market.producers) refuse("there must be no more places than producers");
      if (threshold && (memory !== 1 || places !== 1)) refuse("a threshold needs memory 1 and one place");
    }
  }

  function stateFrom(query) {
    const one = (key, dial, usual) => (query.has(key) ? numberFrom(query.get(key), key, dial) : usual);
    const each = (key, users) =>
      query.get(key)?.split(",").map((text) => numberFrom(text, key, dials.users[key])) ??
      Array(users).fill(dials.users[key].usual);
    const tastes = each("tastes", 1);
    const numbers = (table) => mapValues(table, (dial, name) => one(name, dial, dial.usual));
    const market = { tastes, weights: each("weights", tastes.length), ...numbers(dials.market) };
    const first = numbers(dials.platform);
    const second = mapValues(dials.platform, (dial, name) => one(secondPrefix + name, dial, first[name]));
    const hasSecond = Object.keys(dials.platform).some((name) => query.has(secondPrefix + name));
    const state = { market, platforms: hasSecond ? [first, second] : [first] };
    requireFit(state);
    return state;
  }

  const KEYS = [
    ...Object.values(dials).flatMap(Object.keys),
    ...Object.keys(dials.platform).map((name) => secondPrefix + name),
  ];

  lab.openingState = () => stateFrom(new URLSearchParams(lab.opening));

  // The state that an address asks for, and a sentence for the reader if anything in it is amiss.
  lab.readAddress = (search) => {
    const query = new URLSearchParams(search);
    const keys = [...query.keys()];
    const stranger = keys.find((key) => !KEYS.includes(key));
    try {
      const state = keys.some((key) => KEYS.includes(key)) ? stateFrom(query) : lab.openingState();
      const ignored = `The address names ${quoted(stranger ?? "")}, which is no control here. It was ignored.`;
      return { state, complaint: stranger === undefined ? "" : ignored };
    } catch (error) {
      const complaint = `The address could not be used: ${error.message}. This is the opening market instead.`;
      return { state: lab.openingState(), complaint };
    }
  };

  // The query of a state's address. It leaves out what goes without saying.
  lab.queryOf = ({ market, platforms: [first, second] }) => {
    const pairs = [["tastes", market.tastes]];
    if (market.weights.some((weight) => weight !== dials.users.weights.usual)) pairs.push(["weights", market.weights]);
    for (const [name, { usual }] of Object.entries({ ...dials.market, ...dials.platform })) {
      const value = market[name] ?? first[name];
      if (value !== usual) pairs.push([name, value]);
    }
    for (const [name, value] of Object.entries(second ?? {})) {
      if (name === "rate" || value !== first[name]) pairs.push([secondPrefix + name, value]);
    }
    return `?${pairs.map(([key, value]) => `${key}=${value}`).join("&")}`;
  };

  // A setting is one market and one platform, as Python takes them. Equal settings have equal keys.
  lab.settingsOf = ({ market, platforms }) => platforms.map((platform) => structuredClone({ ...market, ...platform }));
  lab.keyOf = (setting) => JSON.stringify(setting, KEYS);
}
