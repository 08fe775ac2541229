// The Parse view. It shows `start` until there is a list, and then `editor`.
//
// `list` holds the `entries`, their history and their `storage`. `rows` and `text` draw them, `cursor` selects words,
// and `panel` offers the `labels` and the other `corrections`, such as `names`, which `steps` takes in turn. `adding`
// reads files in, and `keeping` writes them out. `learning` trains on the corrections, and `lessons` keeps the outcome.
import { request } from "../shared/client.js";
import { h } from "../shared/dom.js";
import { acceptDrops, openDialog, runInPlace } from "../shared/widgets.js";
import { addSources } from "./adding.js";
import { openEditor } from "./editor.js";
import { loadLessons } from "./lessons.js";
import { List } from "./list.js";
import { openStart } from "./start.js";
import { readHeads } from "./storage.js";

export async function mount(section, service) {
  const messages = h("div", { class: "messages" });
  const describeKind = (name) => request("GET", "workbench/kind", { query: { name } });
  const [{ kinds }] = await Promise.all([request("GET", "workbench/kinds"), loadLessons().catch(() => {})]);
  let screen = null;
  let turn = 0; // counts the user's choices of a list, so that a slow one cannot replace a later one

  // The field of the first screen is left alone, since it would swallow the keys of the whole page.
  const focus = () => (screen.focus ? screen.focus() : section.focus({ preventScroll: true }));

  function show(open) {
    screen?.close();
    section.classList.remove("dropping");
    screen = open();
    focus();
  }

  function showStart() {
    sessionStorage.setItem("parse-list", "");
    show(() => openStart(section, kinds, { messages, onGive: startList, onOpen: openList }));
  }

  function showList(list, about) {
    async function onLeave() {
      const warning = h("p", {}, "The browser could not keep this list, so it will be lost.");
      const ask = () => openDialog("Leave it?", warning, { confirm: "Leave", danger: true });
      if (!(await list.close()) && !(await ask())) return;
      await list.close({ force: true });
      messages.replaceChildren();
      showStart();
      screen.focusField();
    }
    show(() => openEditor(section, list, about, { messages, hasLibrary: service.library, onLeave }));
  }

  async function startList(kind, given) {
    const [mine, about] = [++turn, await runInPlace(messages, "Parsing", () => describeKind(kind))];
    if (!about) return false;
    const list = new List(kind);
    const added = await addSources(list, given, messages, about.max_drafts);
    if (added && mine === turn) showList(list, about);
    else list.close();
    return Boolean(added);
  }

  function openList(id) {
    const mine = ++turn;
    return runInPlace(messages, "Opening", async () => {
      const list = await List.open(id);
      if (!list) throw new Error("This list has been deleted.");
      const about = await describeKind(list.kind).catch((error) => (list.close(), Promise.reject(error)));
      if (mine === turn) showList(list, about);
      else list.close();
    });
  }

  // A reload keeps its tab's list. A new tab opens the one that was last changed.
  const remembered = sessionStorage.getItem("parse-list") ?? (await readHeads().catch(() => []))[0]?.id;
  if (remembered) await openList(Number(remembered));
  if (!screen) showStart();
  // Text that is pasted anywhere goes to the field that has the focus once this has run.
  document.addEventListener("paste", (event) => {
    if (!section.hidden && !event.target.closest?.("input, textarea, dialog")) screen.focusField();
  });
  acceptDrops(section, (files) => screen.give({ files }));
  return { show: focus };
}
