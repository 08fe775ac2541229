// The search field, and the row of filters under it.
import { button, fill, h } from "../shared/dom.js";
import { nameSource } from "../shared/records.js";
import { isFiltered, NO_FILTERS } from "./address.js";
import { nameKind, nameType } from "./wording.js";

const TYPING_PAUSE = 80; // milliseconds
const SCANNING_PAUSE = 500; // in its place, while each search has to scan a large library
const MAX_SOURCES = 500; // in the menu; a crawl has one for each page
const YEARS = /^(\d{4}|\d{4}\s*[-–]\s*(\d{4})?|[-–]\s*\d{4})?$/;

export function makeFilters({ go, removeSource }) {
  let place = {};
  let overview = null;
  let timer = null;
  let hasTyped = false; // Since then, one step of Back undoes all that was typed.
  const words = h("input", {
    type: "search",
    placeholder: "Search titles, authors, venues, DOIs…",
    "aria-label": "Search the library",
    "aria-keyshortcuts": "/",
    maxlength: 2000,
    autocomplete: "off",
    spellcheck: "false",
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(searchWords, overview?.needs_index ? SCANNING_PAUSE : TYPING_PAUSE);
    },
    onblur: () => (hasTyped = false),
  });
  const makeSelect = (label, choose) =>
    h("select", { "aria-label": label, onchange: (event) => choose(event.target.value) });
  const kinds = makeSelect("Kind", (kind) => go({ ...NO_FILTERS, q: place.q, kind, id: "" }));
  const sources = makeSelect("Source", (source) => go({ source }));
  const types = makeSelect("Type", (type) => go({ type }));
  const yearsHint = h("span", { id: "library-years-hint", class: "fault small", role: "alert" });
  const years = h("input", {
    class: "years",
    placeholder: "Any year",
    "aria-label": "Years, such as 1999 or 1990-1999",
    "aria-describedby": yearsHint.id,
    title: "Such as 1999, 1990-1999 or 2015-",
    oninput: () => chooseYears(false),
    onchange: () => chooseYears(true),
  });
  const clear = button("Clear", () => (words.focus(), go(NO_FILTERS)), { class: "quiet" });
  const remove = button("Remove this source…", () => removeSource(place.source), { class: "quiet danger" });
  const total = h("span", { class: "total", role: "status" });
  const doubts = h("a", { href: "#/duplicates", class: "small" });
  const controls = [kinds, sources, types, years, yearsHint, clear, remove];
  const element = h("div", { class: "toolbar filters" }, controls, h("span", { class: "spacer" }), doubts, total);

  function searchWords() {
    timer = null;
    go({ q: words.value, id: "" }, { replace: hasTyped });
    hasTyped = document.activeElement === words;
  }

  // An unfinished range is a fault only once the user has left the field or pressed Enter.
  function chooseYears(isFinal) {
    const value = years.value.trim();
    const [first, last] = value.match(/\d+/g) ?? [];
    const isValid = YEARS.test(value) && !(last < first);
    showYearsFault(isFinal && !isValid);
    if (isValid) go({ years: value.replace(/\s*[-–]\s*/, "-") }, { replace: Boolean(place.years) && !isFinal });
  }

  function showYearsFault(isWrong) {
    years.ariaInvalid = isWrong;
    yearsHint.textContent = isWrong ? "Give years such as 1999, 1990-1999 or 2015-" : "";
  }

  function draw() {
    clear.hidden = !isFiltered(place);
    remove.hidden = !place.source;
    if (!overview) return;
    const shownSources = Object.entries(overview.sources).slice(0, MAX_SOURCES);
    offerChoices(kinds, null, Object.entries(overview.kinds), overview.kind, nameKind);
    offerChoices(sources, "All sources", shownSources, place.source, nameSource);
    offerChoices(types, "All types", Object.entries(overview.types), place.type, nameType);
    kinds.hidden = kinds.length < 2;
    types.hidden = years.hidden = overview.columns.length > 0;
    doubts.hidden = overview.doubtful_pairs === 0;
    doubts.textContent = `Possible duplicates: ${overview.doubtful_pairs.toLocaleString("en")}`;
  }

  return {
    search: h("div", { class: "search", role: "search" }, words, h("kbd", { "aria-hidden": true }, "/")),
    element,
    total,
    focus: () => words.select() ?? words.focus(),
    isTyping: () => document.activeElement === words,
    show(next) {
      if (next.q !== place.q && next.q !== words.value) {
        clearTimeout(timer);
        words.value = next.q;
        hasTyped = false;
      }
      if (next.years !== place.years && (document.activeElement !== years || next.years !== years.value.trim())) {
        years.value = next.years;
        showYearsFault(false);
      }
      place = next;
      draw();
    },
    offer(counts) {
      if (JSON.stringify(counts) === JSON.stringify(overview)) return; // Filling a menu again would close it.
      overview = counts;
      draw();
    },
  };
}

// Fills a menu from [value, number of records]. The chosen value is always among them.
function offerChoices(select, anything, counted, chosen, name) {
  const option = (value, label) => h("option", { value }, label);
  fill(
    select,
    anything && option("", anything),
    counted.map(([value, number]) => option(value, `${name(value)} (${number.toLocaleString("en")})`)),
    chosen && !counted.some(([value]) => value === chosen) ? option(chosen, name(chosen)) : null,
  ).value = chosen;
}
