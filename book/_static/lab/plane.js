// The plane of tastes: users to drag, over the posts of an equilibrium.
// A user's angle is their taste, and their distance from the corner is their weight.
{
  const { lab } = window.book;
  const { html, svg, clamp, sum, percent, letter, visiblePlans } = lab;
  const LIMITS = lab.dials.users;
  const MARGIN = { axes: 34, far: 20 }; // pixels: for the labels, and for a user on the arc
  const DOT = 0.4; // a post's dot grows slowly with the picture and with its chance, so that rare ones still show
  const DEGREE = Math.PI / 180;
  // What each key adds to a taste and to a weight. Left and right follow the arc.
  const KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 0.02], ArrowDown: [0, -0.02] };
  const SHIFTED = 10; // steps at once

  const along = (degrees, length) => [length * Math.cos(degrees * DEGREE), length * Math.sin(degrees * DEGREE)];

  lab.Plane = class {
    #change;
    #market;
    #size = 0;
    #frame = svg("g");
    #rays = svg("g", { class: "lab-rays" });
    #posts = svg("g", { class: "lab-result" });
    #picture = svg("svg", { role: "img" }, this.#frame, this.#rays, this.#posts);
    #users = []; // they outlast each drawing, and so keep the focus and the pointer

    constructor(change) {
      this.#change = change;
      this.element = html("div", { class: "lab-plane" }, this.#picture);
    }

    get #radius() {
      return this.#size - MARGIN.axes - MARGIN.far;
    }

    // The pixel of a point, where the arc has radius 1.
    #place([x, y]) {
      return [MARGIN.axes + x * this.#radius, this.#size - MARGIN.axes - y * this.#radius];
    }

    #ray(point, attributes) {
      return svg("path", { d: `M${this.#place([0, 0])} L${this.#place(point)}`, ...attributes });
    }

    showUsers({ market, chosen }) {
      this.#market = market;
      this.#size = this.element.clientWidth;
      const { tastes, weights } = market;
      while (this.#users.length > tastes.length) this.#users.pop().remove();
      while (this.#users.length < tastes.length) this.#users.push(this.#newUser(this.#users.length));
      this.#users.forEach((user, at) => {
        const [left, top] = this.#place(along(tastes[at], weights[at]));
        const share = percent(weights[at] / sum(weights));
        Object.assign(user.style, { left: `${left}px`, top: `${top}px` });
        user.classList.toggle("lab-chosen", at === chosen);
        user.ariaValueNow = tastes[at];
        user.ariaValueText = user.title = `${tastes[at]}° from baking, ${share} of the audience`;
      });
      this.#rays.replaceChildren(...tastes.map((taste) => this.#ray(along(taste, 1))));
    }

    // `top` is the effort at the arc.
    showAnswer(answer, threshold, top) {
      this.#picture.setAttribute("viewBox", `0 0 ${this.#size} ${this.#size}`);
      this.#picture.ariaLabel = answer?.equilibrium ? "The posts made, between baking and barbecue." : "No posts.";
      this.#drawFrame(top);
      const dots = visiblePlans(answer?.equilibrium).flatMap(({ posts, chance, colour }) =>
        posts.slice(0, -1).map((post) => {
          const [cx, cy] = this.#place(post.map((entry) => entry / top));
          const r = Math.max(DOT * Math.sqrt(this.#radius) * chance ** 0.25, 1);
          return svg("circle", { cx, cy, r, fill: colour, class: "lab-post" });
        }),
      );
      const standard = answer?.topic ? this.#standard(answer.topic, threshold / top) : [];
      this.#posts.replaceChildren(...standard, ...dots);
    }

    // The posts that keep a producer in: along the topic, from the threshold outwards.
    #standard(topic, least) {
      const from = this.#place(topic.map((entry) => entry * least));
      return [svg("path", { d: `M${from} L${this.#place(topic)}`, class: "lab-standard" })];
    }

    #drawFrame(top) {
      const [corner, right, up] = [[0, 0], [1, 0], [0, 1]].map((point) => this.#place(point));
      const radius = this.#radius;
      const words = (text, x, y, attributes) => svg("text", { x, y, "text-anchor": "middle", ...attributes }, text);
      const [below, beside] = [corner[1] + 28, corner[0] - 22];
      const middle = (corner[1] + up[1]) / 2;
      this.#frame.replaceChildren(
        svg("path", { d: `M${corner} L${right} A${radius},${radius} 0 0 0 ${up} Z`, class: "lab-ground" }),
        words("0", corner[0] - 8, corner[1] + 14),
        words(`${top}`, right[0], below),
        words(`${top}`, beside, up[1] + 4),
        words("baking", (corner[0] + right[0]) / 2, below),
        words("barbecue", beside, middle, { transform: `rotate(-90 ${beside} ${middle})` }),
      );
    }

    #newUser(at) {
      const range = { "aria-valuemin": LIMITS.tastes.low, "aria-valuemax": LIMITS.tastes.high };
      const attributes = { class: "lab-user", role: "slider", tabindex: 0, ...range };
      const user = html("div", attributes, html("span", {}, letter(at)));
      user.ariaLabel = `User ${letter(at)}`;
      user.onfocus = () => this.#change((state) => (state.chosen = at));
      user.onpointerdown = (event) => this.#drag(user, at, event);
      user.onkeydown = (event) => {
        if (!(event.key in KEYS) || event.altKey || event.metaKey) return; // those are the browser's Back and Forward
        event.preventDefault();
        const [turn, growth] = KEYS[event.key].map((step) => step * (event.shiftKey ? SHIFTED : 1));
        this.#move(at, this.#market.tastes[at] + turn, this.#market.weights[at] + growth);
      };
      this.element.append(user);
      return user;
    }

    // The user moves as the pointer does, so that taking hold of its edge moves nothing.
    #drag(user, at, start) {
      const [x, y] = along(this.#market.tastes[at], this.#market.weights[at]);
      user.setPointerCapture(start.pointerId);
      user.focus({ preventScroll: true });
      user.onpointermove = ({ pageX, pageY }) => {
        const [across, up] = [x + (pageX - start.pageX) / this.#radius, y - (pageY - start.pageY) / this.#radius];
        this.#move(at, Math.atan2(Math.max(up, 0), Math.max(across, 0)) / DEGREE, Math.hypot(across, up));
      };
      user.onpointerup = user.onpointercancel = () => (user.onpointermove = null);
    }

    #move(at, taste, weight) {
      this.#change(({ market }) => {
        market.tastes[at] = clamp(Math.round(taste), LIMITS.tastes.low, LIMITS.tastes.high);
        market.weights[at] = clamp(Math.round(100 * weight) / 100, LIMITS.weights.low, LIMITS.weights.high);
      });
    }
  };
}
