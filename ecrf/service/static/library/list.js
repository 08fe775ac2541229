// The list of what a search finds. It fetches the next page as its end comes into view.
import { request } from "../shared/client.js";
import { button, count, fill, h } from "../shared/dom.js";
import { showMessage } from "../shared/widgets.js";
import { isFiltered, NO_FILTERS } from "./address.js";
import { makeLatest } from "./turns.js";
import { countKind, summarise } from "./wording.js";

const PAGE = 50;
const LONGEST_PAGE = 1000;

export function makeList({ link, go }, total, selection) {
  const rows = h("ul", { "aria-label": "Records", onfocusin: (event) => makeTabStop(linkOf(event.target)) });
  const notice = h("div");
  const more = button("Show more", () => loadMore(), { class: "quiet more", hidden: true });
  const element = h("div", { class: "list" }, notice, rows, more);
  const startRequest = makeLatest();
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && loadMore(), { rootMargin: "600px" });
  let search = null;
  let next = null; // where the next page starts; null if there is none, or while one is on its way
  let openId = "";
  let drawn = ""; // the search and the first page that the rows show
  let anchor = null; // the id of the row that was last selected or deselected, from which a range starts
  const objectOf = new WeakMap(); // of each row's link

  const links = () => [...rows.querySelectorAll("a")];
  const linkOf = (part) => part.closest("li").querySelector("a");
  const find = (id) => rows.querySelector(`a[data-id="${CSS.escape(id)}"]`);

  function makeRow(object) {
    const id = String(object.object);
    const { title, byline } = summarise(object);
    const entries = object.mentions.length;
    const row = h(
      "a",
      { href: link({ id }), "data-id": id, tabindex: -1, "aria-current": id === openId ? "true" : null },
      h("span", { class: "title" }, title),
      h("span", { class: "byline" }, byline),
      entries > 1 && h("span", { class: "badge" }, count(entries, "entry", "entries")),
    );
    const onclick = (event) => select(row, event.shiftKey);
    const tick = h("input", { type: "checkbox", tabindex: -1, "aria-label": `Select ${title}`, onclick });
    tick.checked = selection.has(object);
    objectOf.set(row, object);
    selection.update(object);
    return h("li", {}, h("label", {}, tick), row);
  }

  // Selects or deselects a row, or with `isRange` all from the anchor to it.
  function select(row, isRange) {
    const all = links();
    const ends = [(isRange && find(anchor)) || row, row].map((each) => all.indexOf(each));
    const chosen = all.slice(Math.min(...ends), Math.max(...ends) + 1);
    anchor = row.dataset.id;
    row.focus({ preventScroll: true });
    selection.set(chosen.map((each) => objectOf.get(each)), !selection.has(objectOf.get(row)));
  }

  // Tab stops at one row, and the arrows move between them.
  function makeTabStop(row) {
    rows.querySelector("a[tabindex='0']")?.setAttribute("tabindex", -1);
    row?.setAttribute("tabindex", 0);
  }

  async function fetchPage(query, retry) {
    const signal = startRequest();
    element.ariaBusy = true;
    try {
      return await request("GET", "v1/library/objects", { query: { ...search, ...query }, signal });
    } catch (error) {
      if (signal.aborted) return;
      const isWrong = [400, 404].includes(error.status);
      const reset = () => go({ ...NO_FILTERS, kind: "" });
      const remedy = isWrong ? button("Show everything", reset) : button("Try again", retry);
      showMessage(notice, "error", [error.message, " ", remedy]);
      if (isWrong) (rows.replaceChildren(), (total.textContent = ""), (more.hidden = true));
    } finally {
      if (!signal.aborted) element.ariaBusy = false;
    }
  }

  async function load(wanted, { keepsLength } = {}) {
    [search, next] = [wanted, null];
    const limit = keepsLength ? Math.min(Math.max(rows.children.length, PAGE), LONGEST_PAGE) : PAGE;
    const page = await fetchPage({ limit }, () => load(wanted, { keepsLength }));
    if (!page) return;
    const focused = element.contains(document.activeElement) && (document.activeElement.dataset.id ?? "");
    const content = JSON.stringify([wanted, page.objects]);
    // Rows that are drawn again would lose a click that has just brought the window to the front.
    if (content !== drawn || rows.children.length !== page.objects.length) fill(rows, page.objects.map(makeRow));
    drawn = content;
    fill(notice, explain(page));
    makeTabStop(find(openId) ?? links()[0]);
    if (focused !== false) focus(focused, { preventScroll: keepsLength });
    if (!keepsLength) scrollTo({ top: 0 });
    const number = countKind(page.total ?? page.objects.length, page.objects[0]?.kind ?? search.kind);
    total.textContent = page.total === null ? `Over ${number}` : number;
    offerMore(page);
  }

  function explain(page) {
    if (page.approximate) return h("p", { class: "faint" }, "Nothing has all these words. These have a similar title.");
    if (page.objects.length > 0) return null;
    const hint = search.q ? "Check the spelling, or try fewer words." : "No record passes these filters.";
    const clear = button("Show everything", () => go(isFiltered(search) ? NO_FILTERS : { kind: "" }));
    return h("div", { class: "empty" }, h("h2", {}, "Nothing found"), h("p", {}, hint), clear);
  }

  async function loadMore() {
    if (!next) return;
    const [after, asked] = [next, search];
    next = null;
    const page = await fetchPage({ after, limit: PAGE }, loadMore);
    if (asked !== search) return;
    if (!page) return void (next = after);
    const added = page.objects.filter((object) => !find(object.object)).map(makeRow);
    rows.append(...added);
    if (element.matches(":focus-within") && !rows.matches(":focus-within")) added[0]?.lastChild.focus();
    notice.replaceChildren();
    offerMore(page);
  }

  function offerMore(page) {
    next = page.next;
    more.hidden = !next;
    watcher.disconnect();
    watcher.observe(more); // Observing afresh reports a button that is still in view.
  }

  // Focuses an object's row, or else the first. Returns whether there was one.
  function focus(id = "", options = {}) {
    const row = find(id) ?? links()[0];
    row?.focus(options);
    return Boolean(row) && document.activeElement === row;
  }

  return {
    element,
    load,
    focus,
    // Shows why there is no list yet.
    wait(reason) {
      startRequest();
      [next, more.hidden, total.textContent, element.ariaBusy] = [null, true, "", false];
      rows.replaceChildren();
      fill(notice, h("p", { class: "empty" }, reason));
    },
    mark(id) {
      find(openId)?.removeAttribute("aria-current");
      find((openId = id))?.setAttribute("aria-current", true);
    },
    // Focuses the row that is `by` after the focused or open one, and returns its id.
    step(by, id) {
      const all = links();
      const from = all.indexOf(rows.contains(document.activeElement) ? document.activeElement : find(id));
      const row = all[from < 0 ? 0 : from + by];
      row?.focus();
      return row?.dataset.id;
    },
    update(object) {
      find(object.object)?.replaceChildren(...makeRow(object).lastChild.childNodes);
      drawn = "";
    },
    // Selects or deselects the focused row, or else the open one.
    toggle(id, isRange) {
      const row = rows.contains(document.activeElement) ? linkOf(document.activeElement) : find(id);
      if (row) select(row, isRange);
    },
    showTicks() {
      for (const row of links()) row.parentElement.querySelector("input").checked = selection.has(objectOf.get(row));
    },
    // Takes out an object's row, and returns the id of a neighbour.
    drop(id) {
      const item = find(id)?.parentElement;
      const neighbour = item?.nextElementSibling ?? item?.previousElementSibling;
      item?.remove();
      return neighbour?.lastChild.dataset.id;
    },
  };
}
