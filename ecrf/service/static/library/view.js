// The Library view. The address holds the search and the open object, and everything shown follows from it.
import { request } from "../shared/client.js";
import { announce, count, fill, h } from "../shared/dom.js";
import { addKeys } from "../shared/keys.js";
import { numberSources } from "../shared/records.js";
import { explainNoLibrary, listFormats, makeMenu, showMessage } from "../shared/widgets.js";
import { makeAdding } from "./adding.js";
import { isFiltered, isSameSearch, readAddress, searchOf, writeAddress } from "./address.js";
import { makeDetail } from "./detail.js";
import { exportRecords } from "./exporting.js";
import { makeFilters } from "./filters.js";
import { makeIndexing } from "./indexing.js";
import { makeList } from "./list.js";
import { removeSource } from "./removing.js";
import { makeSelection } from "./selection.js";
import { makeLatest, once } from "./turns.js";

export function mount(section, service) {
  if (!service.library) {
    fill(section, explainNoLibrary());
    return { show() {} };
  }
  let place = null; // as `readAddress` gives it; null while the view is hidden
  let overview = null;
  const notices = h("div");
  const indexing = makeIndexing(refresh);
  const startSurvey = makeLatest();
  const link = (changes) => writeAddress({ ...place, ...changes });
  const context = { link, go, refresh, removeSource: dropSource };
  const selection = makeSelection({
    notices,
    getFormats: () => overview?.formats ?? [],
    onChange: ({ hasLostFocus }) => (list.showTicks(), hasLostFocus && list.focus()),
    onRemoval: (removed, ids) => (removed ? forget(ids) : (selection.clear(), refresh())),
  });
  const filters = makeFilters(context);
  const list = makeList(context, filters.total, selection);
  const detail = makeDetail({ ...context, close, forget, update: list.update });
  const adding = makeAdding(section, context);
  const exporter = makeMenu("Export", () => listFormats(overview?.formats ?? [], exportFound));
  const panes = h("div", { class: "panes" }, list.element, detail.element);
  const tools = h("div", { class: "toolbar" }, filters.search, adding.makeButtons(), exporter);
  const welcome = h(
    "div",
    { class: "empty", hidden: true },
    h("h1", {}, "Your library is empty"),
    h("p", {}, "Drop files anywhere here: exports such as RIS, BibTeX or Excel, papers, or lists of references."),
    h("p", {}, "Entries that describe one work become one record."),
    adding.makeButtons(),
  );
  fill(section, tools, filters.element, indexing.element, adding.element, notices, welcome, panes, selection.element);
  addEventListener("focus", refresh); // The command or another tab may have changed the library meanwhile.

  // Changes the address, and shows what it then names. `replace` leaves no step for Back.
  function go(changes, { replace = false } = {}) {
    const next = { ...place, ...changes };
    if (!place || writeAddress(next) === writeAddress(place)) return;
    try {
      history[replace ? "replaceState" : "pushState"](null, "", writeAddress(next));
    } catch {
      // Safari refuses as many changes as a held key makes. The view moves on all the same.
    }
    return show(next);
  }

  async function show(next) {
    const previous = place;
    place = next;
    panes.classList.toggle("is-open", Boolean(next.id));
    filters.show(next);
    list.mark(next.id);
    if (!previous) return refresh();
    if (next.kind !== previous.kind && (next.kind || firstKind()) !== overview?.kind) selection.clear();
    if (next.id !== previous.id) notices.replaceChildren();
    await Promise.all([
      next.kind !== previous.kind && survey(),
      !isSameSearch(next, previous) && loadList(),
      next.id !== previous.id && detail.load(next.id),
    ]);
    if (next.id !== previous.id && place === next) keepFocus(previous.id);
  }

  // Moves the focus only if its element has gone, as when a narrow window shows the object in place of the list.
  function keepFocus(formerId) {
    const active = document.activeElement;
    if (active !== document.body && active.checkVisibility()) return;
    if (place.id) detail.focus();
    else if (!list.focus(formerId)) section.focus();
  }

  // Reads everything again, since the library has changed or may have.
  async function refresh() {
    if (!place) return;
    const surveyed = survey();
    await Promise.all([surveyed, detail.load(place.id, surveyed), loadList({ keepsLength: true, surveyed })]);
  }

  async function loadList({ keepsLength, surveyed } = {}) {
    if (!place.kind || isFiltered(place)) await surveyed; // It names the first kind, and starts the index.
    if (place && isFiltered(place) && overview?.needs_index && indexing.getBuilding()) {
      list.wait("This search will run as soon as the library is indexed.");
      await indexing.getBuilding();
    }
    if (place) await list.load({ ...searchOf(place), kind: place.kind || firstKind() }, { keepsLength });
  }

  function firstKind() {
    return Object.keys(overview?.kinds ?? {})[0] ?? "";
  }

  async function survey() {
    const signal = startSurvey();
    try {
      overview = await request("GET", "v1/library/overview", { query: { kind: place.kind }, signal });
    } catch {
      return; // The list meets the same fault, and tells it.
    }
    const isEmpty = !firstKind();
    const hadFocus = welcome.contains(document.activeElement) || tools.contains(document.activeElement);
    if (welcome.hidden === isEmpty && hadFocus) section.focus();
    welcome.hidden = !isEmpty;
    tools.hidden = filters.element.hidden = panes.hidden = isEmpty;
    numberSources(Object.keys(overview.sources));
    filters.offer(overview);
    indexing.consider(overview);
  }

  const exportFound = once((format, extension) => {
    const json = { ...searchOf(place), kind: overview.kind, source: place.source ? [place.source] : [], format };
    return exportRecords(notices, `library${extension}`, json);
  });

  // Asks, and then removes all that came from a file. Resolves to whether it did.
  async function dropSource(source) {
    const removed = await removeSource(notices, source, overview?.sources[source]);
    if (!removed) return false;
    selection.clear();
    section.focus({ preventScroll: true });
    await go({ id: "", source: place?.source === source ? "" : place?.source }, { replace: true });
    await refresh();
    const entries = count(removed.mentions, "entry", "entries");
    showMessage(notices, "success", `Removed ${entries}, and with them ${count(removed.objects, "record")}.`);
    return true;
  }

  // Moves on from objects that have been removed.
  async function forget(ids) {
    selection.set(ids.map((object) => ({ object })), false);
    const neighbour = ids.map(list.drop).findLast(Boolean);
    if (ids.includes(Number(place?.id))) await go({ id: "" }, { replace: true });
    if (!list.focus(neighbour)) section.focus();
    announce(`Removed ${count(ids.length, "record")}.`);
    await refresh();
  }

  async function close() {
    const { id } = place;
    await go({ id: "" });
    list.focus(id);
  }

  addKeys(section, [
    { key: "/", help: "Search", run: filters.focus },
    { key: ["ArrowDown", "j"], help: "Open the next record", repeats: true, run: (event) => step(event, 1) },
    { key: ["ArrowUp", "k"], help: "Open the record before", repeats: true, run: (event) => step(event, -1) },
    { key: "e", help: "Go to the fields, to edit them", when: () => place?.id, run: detail.focusFields },
    { key: "x", help: "Select or deselect the record", run: () => list.toggle(place.id) },
    { key: "Shift+x", help: "Select from the last selected record to here", run: () => list.toggle(place.id, true) },
    { key: "Delete", when: () => !selection.isEmpty(), run: selection.remove },
    { key: "Delete", help: "Remove the selected records, or the open one", when: () => place?.id, run: detail.remove },
    { key: "Escape", when: () => !selection.isEmpty(), run: selection.clear },
    { key: "Escape", help: "Deselect all, or close the record", when: () => place?.id, run: close },
    { key: "a", help: "Add files", run: adding.choose },
    { key: "p", help: "Paste references", run: adding.paste },
    { key: "ArrowDown", inFields: true, when: filters.isTyping, run: () => list.focus() },
  ]);

  function step(event, by) {
    if (event.key.startsWith("Arrow") && detail.element.contains(event.target)) return false; // They scroll it.
    const id = list.step(by, place.id);
    const fitsBoth = matchMedia("(min-width: 56rem)").matches;
    if (id && (place.id || fitsBoth)) go({ id }, { replace: Boolean(place.id) });
  }

  return {
    show: (parameters) => show(readAddress(parameters)),
    hide() {
      place = null;
    },
  };
}
