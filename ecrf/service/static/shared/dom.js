// Builds elements. Strings only ever become text nodes, so nothing that a user's file says can become markup.

// h("button", {class: "primary", onclick: save}, "Save"). An attribute that is false, null or undefined is left out,
// but for aria-*, where false is a value. Children may be nested arrays, and false, null or undefined.
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

// Replaces an element's children, which are given as for `h`.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

// A button that shows its key, if it has one.
export function button(label, onclick, { key, ...attributes } = {}) {
  const shortcut = key && h("kbd", { "aria-hidden": true }, key);
  return h("button", { type: "button", onclick, "aria-keyshortcuts": key, ...attributes }, label, shortcut);
}

// Has a screen reader say something that the page shows without moving the focus.
export function announce(text) {
  document.getElementById("announcements").textContent = text;
}

// count(1200, "entry", "entries") is "1,200 entries".
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}
