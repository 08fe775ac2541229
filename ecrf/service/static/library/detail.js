// The pane that shows one object: its fields, its links, and the entries that it was made from.
import { request } from "../shared/client.js";
import { button, count, fill, h } from "../shared/dom.js";
import { nameField, nameSource, printValue } from "../shared/records.js";
import { listFormats, makeMenu, openDialog, runInPlace, showMessage } from "../shared/widgets.js";
import { NO_FILTERS } from "./address.js";
import { exportRecords } from "./exporting.js";
import { makeFields, nameMention } from "./fields.js";
import { removeObjects } from "./removing.js";
import { makeLatest, once } from "./turns.js";
import { nameType, summarise } from "./wording.js";

const FIRST_ITEMS = 12; // of a long list of links or entries
const RELATIONS = new Map([["version", "Other versions"]]);

export function makeDetail({ link, go, refresh, close, forget, update }) {
  const element = h("article", { class: "detail card", "aria-label": "Record", tabindex: -1, hidden: true });
  const notice = h("div");
  const startRequest = makeLatest();
  const fields = makeFields((edited) => {
    update(edited);
    if (edited.object === object?.object) draw(edited);
  });
  const kinds = new Map(); // the formats and the columns of each
  let object = null;

  // `surveyed` resolves once the sources are numbered.
  async function load(id, surveyed) {
    const signal = startRequest();
    if (id !== String(object?.object)) notice.replaceChildren();
    if (!id) return void ((object = null), (element.hidden = true));
    element.ariaBusy = true;
    try {
      if (!/^\d+$/.test(id)) throw new Error("This address names no record.");
      const found = (await request("GET", `v1/library/objects/${id}`, { signal })).object;
      if (!kinds.has(found.kind)) {
        const query = { kind: found.kind };
        kinds.set(found.kind, await request("GET", "v1/library/overview", { query, signal }));
      }
      await surveyed;
      signal.throwIfAborted();
      const isAnother = found.object !== object?.object;
      if (JSON.stringify(found) !== JSON.stringify(object)) draw(found);
      if (isAnother) element.scrollTop = 0;
    } catch (error) {
      if (signal.aborted) return;
      const retry = error.status === 0 && button("Try again", () => load(id));
      showMessage(notice, "error", [error.message, " ", retry]);
      if (id !== String(object?.object) || error.status === 404) {
        object = null;
        redraw(() => [h("div", { class: "toolbar" }, h("span", { class: "spacer" }), makeCloser()), notice]);
      }
    } finally {
      if (!signal.aborted) element.ariaBusy = false;
    }
  }

  // Replaces the content, and keeps the focus in the pane, on the same field if it was on one.
  function redraw(makeContent) {
    const hadFocus = element.contains(document.activeElement);
    const key = document.activeElement.closest("[data-key]")?.dataset.key;
    fill(element, makeContent()).hidden = false;
    if (hadFocus && !(key && fields.focus(key))) element.focus({ preventScroll: true });
  }

  function draw(shown) {
    object = shown;
    const { kind, record, links, mentions } = shown;
    const { formats, columns } = kinds.get(kind);
    const sort = kind === "paper" ? nameType(record.type ?? "work") : nameField(kind);
    redraw(() => [
      h(
        "div",
        { class: "toolbar" },
        h("span", { class: "faint small spacer" }, `${sort} · no. ${shown.object}`),
        makeMenu("Export", () => listFormats(formats, save), { class: "quiet", "aria-label": "Export this" }),
        button("Remove…", remove, { class: "quiet" }),
        makeCloser(),
      ),
      h("h2", {}, summarise(shown).title),
      notice,
      fields.draw(shown, columns),
      h("h3", {}, `Made from ${count(mentions.length, "entry", "entries")}`),
      makeLongList("ol", { class: "mentions" }, mentions, showMention),
      Object.entries(links).map(([relation, targets]) => [
        h("h3", {}, `${RELATIONS.get(relation) ?? nameField(relation)} (${targets.length.toLocaleString("en")})`),
        makeLongList("ul", { class: "links" }, targets, showLink),
      ]),
    ]);
  }

  function makeCloser() {
    return button("Close", close, { class: "quiet", key: "Esc", "aria-keyshortcuts": "Escape" });
  }

  function showLink(target) {
    const { title, byline } = summarise(target);
    return h("li", {}, makeLink({ id: String(target.object) }, title), h("div", { class: "byline" }, byline));
  }

  // The search may change while the pane stays, so a plain click takes the address as it is then.
  function makeLink(changes, label) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(changes);
    };
    return h("a", { href: link(changes), onclick }, label);
  }

  function showMention(mention, index) {
    const { source, id, parsed, text, confidence, corrected, original } = mention;
    const how = corrected ? "corrected by you" : parsed && `parsed, ${Math.round(100 * confidence)}% sure`;
    const { price, currency } = mention.record._context ?? {};
    const offer = object.kind === "product" && price && [price, currency].join(" ");
    const label = `Split off entry ${index + 1}`;
    const showRow = ([name, value]) => [h("dt", {}, name), h("dd", {}, printValue(value))];
    return h(
      "li",
      {},
      h("span", { class: "number" }, index + 1),
      h(
        "div",
        {},
        source ? makeLink({ ...NO_FILTERS, kind: object.kind, source }, nameSource(source)) : nameSource(source),
        h("span", { class: "faint" }, `, ${parsed ? "no." : "entry"} ${id}`, how && ` · ${offer || how}`),
        text && h("blockquote", {}, text),
        original && h("details", {}, h("summary", {}, "As in the file"), h("dl", {}, original.fields.map(showRow))),
      ),
      object.mentions.length > 1 && button("Split off…", () => split(index), { class: "quiet", "aria-label": label }),
    );
  }

  const save = once((format, extension) =>
    exportRecords(notice, `${object.kind}-${object.object}${extension}`, { ids: [object.object], format }),
  );

  const remove = once(async () => {
    const shown = object;
    const removed = shown && (await removeObjects(notice, [shown]));
    if (removed) await forget([shown.object]);
    else if (removed === undefined) await refresh();
  });

  const split = once(async (index) => {
    const { object: id, kind, mentions } = object;
    const content = [
      h("p", {}, h("b", {}, summarise({ kind, record: mentions[index].record }).title)),
      h("p", {}, `${nameMention(mentions[index])} becomes a record of its own. You can undo this under Duplicates.`),
    ];
    if (!(await openDialog("Split off this entry?", content, { confirm: "Split off" }))) return;
    const answer = await runInPlace(notice, "Splitting", async () => {
      // An entry is named by its number, which a change elsewhere may have given to another.
      const { object: now } = await request("GET", `v1/library/objects/${id}`);
      if (JSON.stringify(now.mentions[index]) !== JSON.stringify(mentions[index])) {
        throw new Error("The record has changed since it was shown, so nothing was split off. Look again.");
      }
      return request("POST", `v1/library/objects/${id}/split`, { json: { mentions: [index + 1] } });
    });
    if (!answer) return refresh();
    const [parted, rest] = answer.objects.map((each) => String(each.object));
    if (object?.object === id) await go({ id: rest }, { replace: true });
    await refresh();
    showMessage(notice, "success", ["The entry is now ", makeLink({ id: parted }, "a record of its own"), "."]);
  });

  return { element, load, remove, focus: () => element.focus(), focusFields: () => fields.focus() };
}

// A list that shows its first items, and the rest on request.
function makeLongList(tag, attributes, items, showItem) {
  const isLong = items.length > FIRST_ITEMS + 3;
  const list = h(tag, attributes, items.slice(0, isLong ? FIRST_ITEMS : undefined).map(showItem));
  const showAll = (event) => {
    fill(list, items.map(showItem)).children[FIRST_ITEMS].querySelector("a, button")?.focus();
    event.target.remove();
  };
  return [list, isLong && button(`Show all ${items.length.toLocaleString("en")}`, showAll, { class: "quiet" })];
}
