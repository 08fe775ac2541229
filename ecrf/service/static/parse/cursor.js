// The cursor: the row in hand and its selected words, moved by keys and by the mouse.
import { announce } from "../shared/dom.js";
import { findFields, isChecked, listLabels, quoteWords } from "./entries.js";
import { nameLabel } from "./labels.js";
import { findWord } from "./text.js";

const PAGE_ROWS = 10;
const SIDEWAYS = ["ArrowLeft", "ArrowRight"];

export class Cursor {
  id = null;
  #anchor = null; // the word at which the selection started
  #head = null; // and its moving end
  #index = 0; // of the row, to stay near it if it goes
  #rows;
  #onMove;

  constructor(rows, onMove) {
    [this.#rows, this.#onMove] = [rows, onMove];
    rows.element.addEventListener("mousedown", (event) => this.#press(event));
  }

  get entry() {
    return this.#rows.shown.find((entry) => entry.id === this.id);
  }

  // {first, last}, or null.
  get selection() {
    if (this.#head === null) return null;
    return { first: Math.min(this.#anchor, this.#head), last: Math.max(this.#anchor, this.#head) };
  }

  get place() {
    return { id: this.id, anchor: this.#anchor, head: this.#head };
  }

  // Goes to a row, or if that is no longer shown, to the one that took its place.
  go({ id, anchor = null, head = anchor }, { scroll = true } = {}) {
    const { shown } = this.#rows;
    const index = shown.findIndex((entry) => entry.id === id);
    this.#index = index < 0 ? Math.max(Math.min(this.#index, shown.length - 1), 0) : index;
    this.id = shown[this.#index]?.id ?? null;
    const fits = index >= 0 && head !== null && Math.max(anchor, head) < shown[index].begins.length;
    [this.#anchor, this.#head] = fits ? [anchor, head] : [null, null];
    this.#rows.showCursor(this.id, this.selection, { scroll });
    this.#onMove();
  }

  goToRow(index) {
    const { shown } = this.#rows;
    this.go({ id: shown[Math.max(Math.min(index, shown.length - 1), 0)]?.id });
  }

  goToUnchecked() {
    const next = this.#rows.shown.findIndex((entry, index) => index > this.#index && !isChecked(entry));
    this.goToRow(next < 0 ? this.#index + 1 : next);
  }

  // Goes to the first row below that passes a test, or else to the last one above.
  goToNearest(test) {
    const { shown } = this.#rows;
    const entry = shown.slice(this.#index + 1).find(test) ?? shown.slice(0, this.#index).findLast(test);
    if (entry) this.go({ id: entry.id });
  }

  listKeys() {
    const findStep = (key) => ((key === "ArrowLeft") === this.#rows.isRightToLeft ? 1 : -1);
    const sideways = (prefix, help, move) => [
      { key: SIDEWAYS.map((key) => prefix + key), help, run: ({ key }) => move(findStep(key)) },
    ];
    const byRows = (keys, help, count) => [
      { key: keys, help, run: ({ key }) => this.goToRow(this.#index + (key === keys[0] ? -count : count)) },
    ];
    return [
      ...byRows(["ArrowUp", "ArrowDown"], "Go to the row above or below", 1),
      ...byRows(["PageUp", "PageDown"], "Go ten rows up or down", PAGE_ROWS),
      ...byRows(["Home", "End"], "Go to the first or last row", Infinity),
      ...sideways("", "Select the word before or after", (step) => this.#select(this.#findBeside(step))),
      ...sideways("Shift+", "Select more or fewer words", (step) => this.#extend(this.#head + step, step)),
      ...sideways("Ctrl+", "Select the field before or after", (step) => this.#selectField(this.#findBeside(step))),
      ...sideways("Ctrl+Shift+", "Select up to the end of a field", (step) =>
        this.#extend(this.#findRun(this.#head + step)[step > 0 ? "last" : "first"], step),
      ),
      { key: "Space", help: "Select the whole field, and then the next", run: () => this.#widen() },
      { key: "Escape", help: "Select nothing", run: () => this.go({ id: this.id }) },
    ].map((binding) => ({ ...binding, repeats: true }));
  }

  #findBeside(step) {
    const { selection } = this;
    if (!selection) return step > 0 ? 0 : this.entry.begins.length - 1;
    return step > 0 ? selection.last + 1 : selection.first - 1;
  }

  // The field of a word, or the word alone if it is in none.
  #findRun(index) {
    const word = this.#clamp(index);
    const field = findFields(this.entry).find(({ first, last }) => first <= word && word <= last);
    return field ?? { first: word, last: word };
  }

  #clamp(index) {
    return Math.max(Math.min(index, this.entry.begins.length - 1), 0);
  }

  #select(anchor, head = anchor) {
    this.go({ id: this.id, anchor: this.#clamp(anchor), head: this.#clamp(head) });
    if (!this.selection) return;
    const { first, last } = this.selection;
    announce(`${quoteWords(this.entry, first, last)}: ${nameLabel(listLabels(this.entry)[this.#head])}`);
  }

  #extend(head, step) {
    if (this.selection) this.#select(this.#anchor, head);
    else this.#select(this.#findBeside(step));
  }

  #selectField(word) {
    const { first, last } = this.#findRun(word);
    this.#select(first, last);
  }

  #widen() {
    const [run, { selection }] = [this.#findRun(this.#head ?? 0), this];
    const isWhole = selection?.first === run.first && selection.last === run.last;
    this.#selectField(isWhole ? (run.last + 1) % this.entry.begins.length : run.first);
  }

  // A click selects a word, a double click its field, and a drag or a click with Shift all the words between.
  #press(event) {
    const row = this.#rows.findRow(event.target);
    if (!row || event.button !== 0) return;
    event.preventDefault();
    this.#rows.element.focus({ preventScroll: true });
    const { id } = row.entry;
    const word = row.text?.contains(event.target) ? findWord(row.text, event.clientX, event.clientY) : undefined;
    const anchor = event.shiftKey && id === this.id && this.selection ? this.#anchor : word;
    this.go(word === undefined ? { id } : { id, anchor, head: word }, { scroll: false });
    if (word === undefined) return;
    if (event.detail > 1) return this.#selectField(word);
    const dragging = new AbortController();
    const drag = ({ clientX, clientY }) => {
      const head = row.text.isConnected ? findWord(row.text, clientX, clientY) : this.#head;
      if (id === this.id && head !== this.#head) this.go({ id, anchor, head }, { scroll: false });
    };
    addEventListener("mousemove", drag, { signal: dragging.signal });
    addEventListener("mouseup", () => dragging.abort(), { once: true });
  }
}
