// Keyboard shortcuts, and the dialog that lists them.
import { h } from "./dom.js";
import { openDialog } from "./widgets.js";

const OTHER_SCRIPT = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u;
const groups = []; // {element, bindings}, the latest first

// Adds shortcuts, which work while `element` is shown. Each binding has:
//   key       such as "m", "?", "ArrowDown", "Shift+ArrowLeft" or "Ctrl+z" (⌘ on a Mac), or an array of these
//   run       is given the event, and returns false to leave it to the browser
//   help      its line in the list of keys, if it has one
//   when      says whether it applies now
//   repeats   whether holding the key repeats it
//   inFields  whether it also works while the user types in a field
// Returns a function that removes them.
export function addKeys(element, bindings) {
  const group = { element, bindings };
  groups.unshift(group);
  return () => groups.includes(group) && groups.splice(groups.indexOf(group), 1);
}

export function showKeys() {
  const rows = listBindings()
    .filter((binding) => binding.help)
    .map(({ key, help }) => [
      h("dt", {}, [key].flat().map((name, index) => [index > 0 && " ", h("kbd", {}, printKey(name))])),
      h("dd", {}, help),
    ]);
  openDialog("Keys", h("dl", { class: "keys" }, rows), { confirm: "Close", cancel: null });
}

function printKey(name) {
  const signs = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
  return name.replace(/Arrow\w+|Escape/, (key) => signs[key]).replace(/\+[a-z]$/, (end) => end.toUpperCase());
}

function listBindings() {
  const shown = groups.filter(({ element }) => element.isConnected && !element.closest("[hidden]"));
  return shown.flatMap((group) => group.bindings);
}

// Caps Lock does not change a letter's name. Shift is named with letters and named keys, but not with signs like "?".
function nameKey(event) {
  const digit = event.altKey && !event.ctrlKey && event.code.match(/^Digit(\d)$/)?.[1]; // A Mac types a sign for it.
  const letter = OTHER_SCRIPT.test(event.key) && event.code.match(/^Key(.)$/)?.[1]; // as on a Russian keyboard
  const typed = digit || letter || event.key;
  const key = typed === " " ? "Space" : typed.length === 1 ? typed.toLowerCase() : typed;
  const shift = event.shiftKey && /^[a-z]/i.test(key);
  const modifiers = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", shift && "Shift"];
  return [...modifiers, key].filter(Boolean).join("+");
}

addEventListener("keydown", (event) => {
  if (!event.key || event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const name = nameKey(event);
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  const isPressing = ["Enter", "Space"].includes(name) && event.target.matches("button, a, summary, input");
  for (const { key, run, when, repeats, inFields } of listBindings()) {
    if (![key].flat().includes(name) || ((isTyping || isPressing) && !inFields) || (when && !when())) continue;
    if ((event.repeat && !repeats) || run(event) !== false) return event.preventDefault();
  }
});
