// The list in hand: its entries, its history of changes, and its copy in the browser's storage.
import { request } from "../shared/client.js";
import { addContexts, isChecked, isTouched, makeId, quoteWords } from "./entries.js";
import { readList, writeList } from "./storage.js";

const MAX_UNDO = 500;
const IDLE_MILLISECONDS = 600;
const channel = new BroadcastChannel("ecrf-parse-lists");

// Sends "change" whenever its entries do, and "notice" with a `detail` of {level, text} for the user.
export class List extends EventTarget {
  sources = []; // {saved_as, name, lister}
  entries = []; // in the documents' order
  past = []; // steps, each {name, before, after, place, onUndo, onRedo}
  future = [];
  #revision = 0;
  #stored = [];
  #writing = null;
  #isUnwritten = false;
  #queue = Promise.resolve();
  #queued = 0;
  #unsettled = new Set(); // the sources whose contexts may be out of date
  #timer;
  #closing = new AbortController();

  constructor(kind, id = makeId()) {
    super();
    Object.assign(this, { kind, id });
    const { signal } = this.#closing;
    channel.addEventListener("message", ({ data }) => data === this.id && this.#catchUp(), { signal });
    document.addEventListener("visibilitychange", () => this.#catchUp(), { signal });
    const warn = (event) => (this.#isUnwritten || this.#queued > 0) && event.preventDefault();
    addEventListener("beforeunload", warn, { signal });
  }

  static async open(id) {
    const found = await readList(id);
    if (!found) return null;
    const list = new List(found.head.kind, id);
    list.#adopt(found);
    list.#settleLater(list.sources.map((source) => source.saved_as));
    return list;
  }

  // Resolves once all is stored, to whether it is. Only then is the list let go.
  async close({ force = false } = {}) {
    await this.flush();
    if (this.#isUnwritten && !force) return false;
    clearTimeout(this.#timer);
    this.#closing.abort();
    return true;
  }

  get isClosed() {
    return this.#closing.signal.aborted;
  }

  get title() {
    const [first] = this.entries;
    const words = first?.begins.length ? quoteWords(first, 0, Math.min(first.begins.length, 5) - 1) : "";
    const name = this.sources[0]?.name ?? (words ? `Pasted list: ${words.slice(0, 50)}…` : "Pasted list");
    return this.sources.length > 1 ? `${this.sources.length} sources, starting with ${name}` : name;
  }

  // The name of an entry's source, if the list has several.
  nameSource(entry) {
    if (this.sources.length < 2) return undefined;
    return this.sources.find((source) => source.saved_as === entry.source).name ?? "Pasted list";
  }

  find(id) {
    return this.entries.find((entry) => entry.id === id);
  }

  // The entry just after (1) or before (-1) this one in its document.
  findNeighbour(entry, step) {
    const other = this.entries[this.entries.indexOf(entry) + step];
    return other?.source === entry.source ? other : undefined;
  }

  listEntries(source) {
    return this.entries.filter((entry) => entry.source === source);
  }

  // Runs changes one after another, so that each key of a quick typist acts on the outcome of the one before.
  enqueue(work) {
    const done = this.#queue.then(work);
    this.#queued++;
    this.#queue = done.catch(() => {}).then(() => this.#queued--);
    return done;
  }

  async flush() {
    await this.#queue;
    await this.#writing;
  }

  // Makes a change that can be undone. `place` is where the cursor was.
  commit(name, { sources = this.sources, entries }, { place, onUndo, onRedo } = {}) {
    const before = { sources: this.sources, entries: this.entries };
    const step = { name, before, after: { sources, entries }, place, onUndo, onRedo };
    if (before.sources.length > 0) this.past = [...this.past.slice(-MAX_UNDO), step];
    this.future = [];
    this.#show(step.after);
  }

  // Puts entries in place of some that follow each other.
  replace(name, old, fresh, place) {
    const entries = this.entries.toSpliced(this.entries.indexOf(this.find(old[0].id)), old.length, ...fresh);
    this.commit(name, { entries }, { place });
  }

  // Undoes the last step, or redoes the next, and resolves to it.
  async travel(isBack) {
    const step = (isBack ? this.past : this.future).pop();
    if (!step) return undefined;
    (isBack ? this.future : this.past).push(step);
    this.#show(isBack ? step.before : step.after);
    await (isBack ? step.onUndo : step.onRedo)?.();
    return step;
  }

  #show({ sources, entries }) {
    const [old, now] = [new Set(this.entries), new Set(entries)];
    const changed = [...entries.filter((entry) => !old.has(entry)), ...this.entries.filter((entry) => !now.has(entry))];
    const known = new Set(this.sources.map((source) => source.saved_as)); // A new source brings its contexts.
    Object.assign(this, { sources, entries });
    this.#settleLater(changed.map((entry) => entry.source).filter((source) => known.has(source)));
    this.#store();
  }

  #store() {
    this.dispatchEvent(new Event("change"));
    this.#isUnwritten = true;
    this.#writing ??= this.#write();
  }

  async #write() {
    try {
      while (this.#isUnwritten) {
        const { id, kind, title, sources, entries } = this;
        const revision = this.#revision + 1;
        const [checked, touched] = [isChecked, isTouched].map((test) => entries.filter(test).length);
        const head = { id, kind, title, sources, revision, checked, touched, changed: Date.now() };
        if (await writeList(head, entries, this.#stored)) {
          [this.#revision, this.#stored, this.#isUnwritten] = [revision, entries, entries !== this.entries];
          channel.postMessage(id);
        } else {
          [this.id, this.#revision, this.#stored] = [makeId(), 0, []];
          this.#notify("warning", "Another tab has changed or deleted this list, so this tab now has a copy of it.");
          this.dispatchEvent(new Event("change"));
        }
      }
    } catch (error) {
      this.#notify("error", `The browser cannot keep this list, so download it before you leave. ${error.message}`);
    }
    this.#writing = null;
  }

  // Takes over what another tab has stored. A hidden tab waits until it is shown.
  #catchUp() {
    if (document.hidden) return;
    this.enqueue(async () => {
      const found = await readList(this.id).catch(() => null);
      if (!found || found.head.revision <= this.#revision || this.#isUnwritten) return;
      const describe = (entries) => JSON.stringify(entries.map((entry) => entry.draft));
      const isOnlyContexts = describe(found.entries) === describe(this.entries);
      this.#adopt(found);
      if (!isOnlyContexts) [this.past, this.future] = [[], []]; // Undoing would take the other tab's work too.
      this.dispatchEvent(new Event("change"));
    });
  }

  #adopt({ head, entries }) {
    [this.sources, this.entries, this.#stored, this.#revision] = [head.sources, entries, entries, head.revision];
  }

  // An ordinary list has no contexts, so asking for them again can wait until the user pauses.
  #settleLater(sources) {
    for (const source of sources) this.#unsettled.add(source);
    const isUrgent = this.entries.some((entry) => entry.context?.record && this.#unsettled.has(entry.source));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#settle(), isUrgent ? this.entries.length / 10 : IDLE_MILLISECONDS);
  }

  // Asks what each entry now takes from those before it. A failure loses nothing: the next change asks again.
  async #settle() {
    for (const source of [...this.#unsettled]) {
      const asked = this.listEntries(source).map((entry) => entry.draft);
      const json = { kind: this.kind, drafts: asked.map(({ runs, page_size, ...draft }) => draft) };
      const answer = await request("POST", "workbench/complete", { json }).catch(() => null);
      const now = this.listEntries(source);
      const isCurrent = now.length === asked.length && now.every((entry, index) => entry.draft === asked[index]);
      if (!answer || !isCurrent || this.isClosed) return;
      this.#unsettled.delete(source);
      const settled = addContexts(now, answer.contexts);
      if (settled.every((entry, index) => entry === now[index])) continue;
      this.entries = this.entries.map((entry) => (entry.source === source ? settled.shift() : entry));
      this.#store();
    }
  }

  #notify(level, text) {
    this.dispatchEvent(new CustomEvent("notice", { detail: { level, text } }));
  }
}
