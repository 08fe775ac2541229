// The records that the user has ticked, and the bar that exports or removes them. They outlast a search.
import { announce, button, h } from "../shared/dom.js";
import { listFormats, makeMenu } from "../shared/widgets.js";
import { exportRecords } from "./exporting.js";
import { removeObjects } from "./removing.js";
import { once } from "./turns.js";

// `onChange` is called whenever the selection has changed, and `onRemoval` after each attempt to remove it.
export function makeSelection({ notices, getFormats, onChange, onRemoval }) {
  const objects = new Map(); // by id, each as it was last listed
  const size = h("b");
  const revealNotice = () => notices.firstChild?.scrollIntoView({ block: "center" }); // The list may be scrolled far.

  const save = once(async (format, extension) => {
    await exportRecords(notices, `selected${extension}`, { ids: [...objects.keys()], format });
    revealNotice();
  });

  const remove = once(async () => {
    const removed = await removeObjects(notices, [...objects.values()]);
    if (removed === null) return;
    await onRemoval(removed, [...objects.keys()]);
    revealNotice();
  });

  const element = h(
    "div",
    { class: "toolbar selection", role: "group", "aria-label": "Selected records", hidden: true },
    size,
    makeMenu("Export", () => listFormats(getFormats(), save), { class: "quiet", "aria-label": "Export these" }),
    button("Remove…", remove, { class: "quiet", "aria-label": "Remove these" }),
    button("Deselect", clear, { class: "quiet", key: "Esc", "aria-keyshortcuts": "Escape" }),
  );

  function set(changed, isSelected) {
    for (const object of changed) {
      if (isSelected) objects.set(object.object, object);
      else objects.delete(object.object);
    }
    size.textContent = `${objects.size.toLocaleString("en")} selected`;
    announce(size.textContent);
    const hadFocus = element.contains(document.activeElement);
    element.hidden = objects.size === 0;
    onChange({ hasLostFocus: hadFocus && element.hidden });
  }

  function clear() {
    if (objects.size > 0) set([...objects.values()], false);
  }

  return {
    element,
    set,
    clear,
    remove,
    has: (object) => objects.has(object.object),
    isEmpty: () => objects.size === 0,
    update: (object) => objects.has(object.object) && objects.set(object.object, object),
  };
}
