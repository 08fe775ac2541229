// The first screen: a place to paste or drop, and the lists that this browser has kept.
import { button, count, fill, h } from "../shared/dom.js";
import { openDialog } from "../shared/widgets.js";
import { makeForm } from "./adding.js";
import { nameEntry } from "./entries.js";
import { showLesson } from "./learning.js";
import { lessonEvents } from "./lessons.js";
import { deleteList, readHeads } from "./storage.js";

const KIND_NAMES = { citation: "References", header: "Title pages", homepage: "Homepages", product: "Shop pages" };
const EXAMPLE = `1. Oake, C., & Fenn, R. (1999). Peat and its uses. Journal of Fenland Studies, 12(3), 45–67.
2. ———. Draining the Levels. Ely: Fen Press, 2004.
3. M. Solvang and T. Ferreiro, “Reading tide ledgers,” in Proc. Coastal Archives Workshop, 2021, pp. 8–15.
4. Northwick Harbour Trust, Soundings of the outer channel, Harbour Papers 7, Northwick 1931.
5. Ibid., 22.`;

// `onGive(kind, given)` reads a new list, and `onOpen(id)` opens a kept one.
export function openStart(place, kinds, { messages, onGive, onOpen }) {
  const closing = new AbortController();
  const nameKind = (name) => (Object.hasOwn(KIND_NAMES, name) ? KIND_NAMES[name] : name);
  const kind = h("select", { onchange: showKind }, kinds.map((name) => h("option", { value: name }, nameKind(name))));
  const form = makeForm((given) => onGive(kind.value, given), h("label", { class: "faint" }, "Find ", kind));
  const example = button("Try an example", () => form.give({ text: EXAMPLE }), { class: "quiet" });
  const heading = h("h1");
  const lesson = h("span");
  const kept = h("div", { class: "kept" });

  function showKind() {
    heading.textContent = `Parse ${nameKind(kind.value).toLowerCase()}`;
    example.hidden = kind.value !== "citation";
    form.text.placeholder = example.hidden ? "Paste the text here." : "Paste a list of references here, in any style.";
    showLesson(lesson, kind.value, messages);
  }

  async function remove(head) {
    const text = `“${head.title}” and its corrections will be deleted. The library keeps what was saved to it.`;
    if (!(await openDialog("Delete this list?", h("p", {}, text), { confirm: "Delete", danger: true }))) return;
    await deleteList(head.id);
    await showKept();
    form.text.focus();
  }

  async function showKept() {
    const heads = await readHeads().catch(() => []);
    const drawHead = (head) => {
      const time = new Date(head.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const facts = [count(head.ids.length, nameEntry(head.kind)), count(head.checked, "checked", "checked"), time];
      const label = [h("b", {}, head.title), h("span", { class: "faint small" }, facts.join(" · "))];
      return h(
        "li",
        {},
        button(label, () => onOpen(head.id), { class: "quiet open" }),
        button("Delete", () => remove(head), { class: "quiet small", "aria-label": `Delete ${head.title}` }),
      );
    };
    fill(kept, heads.length > 0 && [h("h2", {}, "Earlier lists"), h("ul", { class: "card" }, heads.map(drawHead))]);
  }

  fill(
    place,
    h(
      "div",
      { class: "start" },
      heading,
      h("p", { class: "faint" }, "Paste a list, or drop files here: text, PDF, Word, LaTeX or saved web pages."),
      form.element,
      messages,
      h("div", { class: "toolbar small" }, example, h("span", { class: "spacer" }), lesson),
      kept,
    ),
  );
  lessonEvents.addEventListener("change", showKind, { signal: closing.signal });
  showKind();
  showKept();
  return { focusField: () => form.text.focus(), give: form.give, close: () => closing.abort() };
}
