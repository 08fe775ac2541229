// The Library view. The address holds the search and the open object, and everything shown follows from it.
import { download, request } from "../shared/client.js";
import { announce, count, fill, h } from "../shared/dom.js";
import { addKeys } from "../shared/keys.js";
import { nameSource } from "../shared/records.js";
import { explainNoLibrary, listFormats, makeMenu, openDialog, runInPlace, showMessage } from "../shared/widgets.js";
import { makeAdding } from "./adding.js";
import { isFiltered, isSameSearch, readAddress, searchOf, writeAddress } from "./address.js";
import { makeDetail } from "./detail.js";
import { makeFilters } from "./filters.js";
import { makeList } from "./list.js";
import { makeLatest, once } from "./turns.js";
import { countKind } from "./wording.js";

export function mount(section, service) {
  if (!service.library) {
    fill(section, explainNoLibrary());
    return { show() {} };
  }
  let place = null; // as `readAddress` gives it; null while the view is hidden
  let overview = null;
  let indexing = null; // the promise of the index, once it has been asked for
  const notices = h("div");
  const indexNotice = h("div");
  const startSurvey = makeLatest();
  const context = { link: (changes) => writeAddress({ ...place, ...changes }), go, refresh, removeSource, notices };
  const filters = makeFilters(context);
  const list = makeList(context, filters.total);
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
  fill(section, tools, filters.element, indexNotice, adding.element, notices, welcome, panes);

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
    await Promise.all([surveyed, detail.load(place.id), loadList({ keepsLength: true, surveyed })]);
  }

  async function loadList({ keepsLength, surveyed } = {}) {
    if (!place.kind || isFiltered(place)) await surveyed; // It names the first kind, and starts the index.
    if (place && isFiltered(place) && overview?.needs_index) {
      list.wait("This search will run as soon as the library is indexed.");
      await indexing;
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
    filters.offer(overview);
    if (overview.needs_index) indexing ??= buildIndex();
  }

  async function buildIndex() {
    const work = (onProgress) => request("POST", "v1/library/index", { onProgress });
    if ((await runInPlace(indexNotice, "Indexing the library, once, for quick searches", work)) && place) survey();
  }

  const exportFound = once((format, extension) => {
    const json = { ...searchOf(place), kind: overview.kind, source: place.source ? [place.source] : [], format };
    return runInPlace(notices, "Exporting", async () => {
      const warnings = await download("POST", "v1/library/export", `library${extension}`, { json });
      if (warnings.length > 0) showMessage(notices, "warning", "The export is saved, with remarks.", warnings);
    });
  });

  // Asks, and then removes all that came from a file. Resolves to whether it did.
  async function removeSource(source, question = `Remove all that came from ${nameSource(source)}?`) {
    const warning = h("p", {}, "Records that other files mention too will stay. This cannot be undone.");
    if (!(await openDialog(question, warning, { confirm: "Remove", danger: true }))) return false;
    const json = { sources: [source] };
    const removed = await runInPlace(notices, "Removing", () => request("POST", "v1/library/remove", { json }));
    if (!removed) return false;
    section.focus({ preventScroll: true });
    await go({ id: "", source: place?.source === source ? "" : place?.source }, { replace: true });
    await refresh();
    const entries = count(removed.mentions, "entry", "entries");
    showMessage(notices, "success", `Removed ${entries}, and with them ${count(removed.objects, "record")}.`);
    return true;
  }

  // Moves on from an object that has been removed.
  async function forget(object) {
    const neighbour = list.drop(object.object);
    if (place?.id === String(object.object)) await go({ id: "" }, { replace: true });
    if (!list.focus(neighbour)) section.focus();
    announce(`Removed ${countKind(1, object.kind)}.`);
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
    { key: "Delete", help: "Remove the open record", when: () => place?.id, run: detail.remove },
    { key: "Escape", help: "Close the record", when: () => place?.id, run: close },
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
