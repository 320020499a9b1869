// Gets answers from Python, one at a time, and keeps each under the setting that it belongs to.
// The page only ever looks up the present settings, so an answer that comes late is never shown for another.
{
  const { lab } = window.book;
  const GLANCE = 0.15; // seconds that a solve may take while the reader is still moving a control
  const GRACE = 3000; // milliseconds that an unwanted solve may run on. Ending it means starting Python again
  const MOST_KEPT = 200;

  lab.Solver = class {
    #python = new window.book.Python();
    #built = new Map(lab.solved.map(({ setting, answer }) => [lab.keyOf(setting), answer]));
    #kept = new Map();
    #wanted = [];
    #isMoving = false;
    #tooSlow = new Set(); // the keys that a glance did not solve
    #eviction = null;
    #onChange;

    isAsked = false; // whether the reader has agreed to load Python
    halt = null; // why nothing is being solved: "stopped", or an Error
    job = null; // the call under way: the `key` of its setting unless Python is loading, and its latest `news`

    constructor(onChange) {
      this.#onChange = onChange;
    }

    // The answer for a setting, if there is one yet. One that was solved in this page has `seconds`.
    answerTo(setting) {
      const key = lab.keyOf(setting);
      return this.#built.get(key) ?? this.#kept.get(key);
    }

    want(settings, isMoving) {
      if (settings.map(lab.keyOf).join() !== this.#wanted.map(lab.keyOf).join()) {
        this.halt = null;
        this.#tooSlow.clear();
      }
      this.#wanted = settings;
      this.#isMoving = isMoving;
      this.#carryOn();
    }

    start() {
      this.isAsked = true;
      this.halt = null;
      if (!this.job && !this.#python.isReady) this.#load();
      this.#carryOn();
    }

    stop() {
      if (this.job && !this.job.key) this.isAsked = false; // the reader has called off the loading
      this.halt = "stopped";
      this.#python.stop();
    }

    #carryOn() {
      if (this.job) this.#watchJob();
      else if (this.isAsked && !this.halt) this.#startNext();
      this.#onChange();
    }

    #startNext() {
      const canWait = (setting) => this.#isMoving && this.#tooSlow.has(lab.keyOf(setting));
      const setting = this.#wanted.find((each) => !this.answerTo(each) && !canWait(each));
      if (!setting) return;
      if (!this.#python.isReady) return this.#load();
      const [key, began] = [lab.keyOf(setting), performance.now()];
      this.#call(key, this.#isMoving ? { setting, seconds: GLANCE } : { setting }, (answer) => {
        if (!answer) return this.#tooSlow.add(key);
        this.#kept.set(key, { ...answer, seconds: (performance.now() - began) / 1000 });
        if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
      });
    }

    // The first call solves the plainest market, since the reader's may well change while Python loads.
    #load() {
      this.#call(null, { setting: {} }, () => {});
    }

    async #call(key, request, receive) {
      const job = (this.job = { key, began: performance.now(), news: key ? {} : { stage: "loading", part: 0 } });
      const hear = (news) => {
        job.news = news;
        this.#onChange();
      };
      const onLoading = (part) => hear({ stage: "loading", part });
      try {
        receive(await this.#python.call("companion.lab.solve", request, { onLoading, onReport: hear }));
      } catch (error) {
        if (error.name !== "AbortError" && this.#isWanted(job)) this.halt = error;
      }
      this.job = null;
      this.#watchJob();
      this.#carryOn();
    }

    #isWanted({ key }) {
      return !key || this.#wanted.some((setting) => lab.keyOf(setting) === key);
    }

    // A solve that nobody wants any longer is ended, unless it finishes soon by itself.
    #watchJob() {
      if (this.job && !this.#isWanted(this.job)) {
        this.#eviction ??= setTimeout(() => this.#python.stop(), GRACE);
      } else {
        clearTimeout(this.#eviction);
        this.#eviction = null;
      }
    }
  };
}
