// The rows of the list. A row holds plain text until it comes near the window, so that long lists open at once.
import { fill, h } from "../shared/dom.js";
import { findChanges, getConfidence, isDoubtful, isTouched } from "./entries.js";
import { drawText, showSelection } from "./text.js";

const ORDERS = {
  doubtful: (entries) => entries.toSorted((a, b) => a.rank - b.rank),
  document: (entries) => entries,
  changed: (entries) => entries.filter((entry) => entry.before),
};
// Doubtful labels need no words, since their fields show a question mark.
const DOUBTS = { names: "Check the names", bounds: "Split or join?", fields: "Few fields" };

export class Rows {
  element = h("ol", { class: "rows", role: "listbox", tabindex: 0 });
  shown = []; // the entries, in the order of their rows
  #rows = new Map(); // by id, each {element, entry, number, drawn}
  #active = null;
  #selection = null;
  #height = 0;
  #order;
  #list;
  #labels;
  #observer = new IntersectionObserver(
    (sightings) => sightings.forEach(({ isIntersecting, target }) => this.#sight(target.row, isIntersecting)),
    { root: this.element, rootMargin: "600px 0px" },
  );

  constructor(list, labels) {
    [this.#list, this.#labels] = [list, labels];
    new ResizeObserver(() => this.#keepInSight()).observe(this.element);
  }

  // Whether the row in hand is written from the right, as Arabic is.
  get isRightToLeft() {
    return this.#active.element.querySelector(".now").matches(":dir(rtl)");
  }

  // Brings the rows up to date with the list, in one of the ORDERS. Only those that have changed are drawn again.
  update(order) {
    this.#order = order;
    this.shown = ORDERS[order](this.#list.entries);
    const gone = new Map(this.#rows);
    let [source, number] = [null, 0];
    for (const entry of this.#list.entries) {
      [source, number] = [entry.source, entry.source === source ? number + 1 : 1];
      gone.delete(entry.id);
      Object.assign(this.#rows.get(entry.id) ?? this.#makeRow(entry), { entry, number });
    }
    for (const [id, { element }] of gone) {
      this.#rows.delete(id);
      this.#observer.unobserve(element);
      element.remove();
    }
    const wanted = this.shown.map((entry) => this.#rows.get(entry.id));
    let next = this.element.firstChild;
    for (const row of wanted) {
      if (row.element === next) next = next.nextSibling;
      else this.element.insertBefore(row.element, next);
      if (row.isNear || row === this.#active) this.#draw(row);
    }
    while (next) [next] = [next.nextSibling, next.remove()];
  }

  getNumber(id) {
    return this.#rows.get(id)?.number;
  }

  // The entry and the text of the row that holds an element.
  findRow(target) {
    const row = target.closest(".row")?.row;
    return row && { entry: row.entry, text: row.element.querySelector(".now") };
  }

  // Shows which row has the cursor, and which of its words are selected.
  showCursor(id, selection, { scroll }) {
    const row = this.#rows.get(id);
    if (this.#active && this.#active !== row) {
      this.#active.element.ariaSelected = false;
      showSelection(this.#active.element, null);
    }
    [this.#active, this.#selection] = [row, selection];
    if (!row) return this.element.removeAttribute("aria-activedescendant");
    row.element.ariaSelected = true;
    this.element.setAttribute("aria-activedescendant", row.element.id);
    this.#draw(row);
    showSelection(row.element.querySelector(".now"), selection);
    if (scroll) this.#scrollTo(row);
  }

  #scrollTo({ element }) {
    const isTall = element.offsetHeight > this.element.clientHeight;
    ((isTall && element.querySelector(".selected")) || element).scrollIntoView({ block: "nearest" });
  }

  // A message takes its room from the rows, which must not hide the one in hand.
  #keepInSight() {
    const { top, height } = this.element.getBoundingClientRect();
    const row = this.#active?.element.getBoundingClientRect();
    if (row && row.bottom > top + height && row.top < top + this.#height) this.#scrollTo(this.#active);
    this.#height = height;
  }

  #makeRow(entry) {
    const attributes = { class: "row plain", id: `entry-${entry.id}`, role: "option", "aria-selected": false };
    const element = h("li", attributes, entry.draft.text);
    element.row = { element, isNear: false, drawn: [] };
    this.#rows.set(entry.id, element.row);
    this.#observer.observe(element);
    return element.row;
  }

  #sight(row, isNear) {
    row.isNear = isNear;
    if (isNear) this.#draw(row);
  }

  #draw(row) {
    const { entry, element, number } = row;
    const { sources } = this.#list;
    const isCompared = this.#order === "changed" && Boolean(entry.before);
    const repeated = this.getNumber(entry.context?.repeats);
    const state = [entry, number, isCompared, repeated, sources];
    if (state.every((value, index) => value === row.drawn[index])) return;
    row.drawn = state;
    const changed = isCompared ? findChanges(entry, entry.before.spans) : (entry.mended ?? []);
    const text = drawText(entry, this.#labels, { changed });
    text.classList.add("now");
    const name = this.#list.nameSource(entry);
    const unmarked = { ...entry, draft: { ...entry.draft, marks: [] } };
    const before = isCompared && drawText(unmarked, this.#labels, { spans: entry.before.spans, changed });
    const drawSide = (heading, content) => h("div", {}, h("b", {}, heading), content);
    element.className = "row";
    fill(
      element,
      h("span", { class: "number" }, number),
      h("div", { class: before && "compared" }, before ? [drawSide("Before", before), drawSide("Now", text)] : text),
      h(
        "div",
        { class: "states" },
        drawState(entry),
        isDoubtful(entry) && !entry.context?.is_short && DOUBTS[entry.doubt] && h("span", {}, DOUBTS[entry.doubt]),
        repeated && h("span", {}, `Repeats ${repeated}`),
        name && h("span", { class: "source", title: name }, name),
      ),
    );
    if (row === this.#active) showSelection(text, this.#selection);
  }
}

function drawState(entry) {
  if (entry.draft.confirmed) return h("span", { class: "state good" }, "✓ Confirmed");
  if (isTouched(entry)) return h("span", { class: "state good" }, "✎ Corrected");
  const percent = `${Math.floor(getConfidence(entry) * 100)}% sure`;
  if (isDoubtful(entry)) return h("span", { class: "state doubt" }, `? ${percent}`);
  return h("span", { class: "state" }, percent);
}
