// Builds elements. Users' text only ever becomes text nodes and property values, so it cannot be markup.
const byId = (id) => document.getElementById(id);

/** Makes an element with these properties. Children that are false or empty are left out. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function makeCheckbox(label, checked, onChange) {
  const box = make("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return make("label", {}, box, label);
}

function makeTable(className, headings, ...bodies) {
  const head = make("thead", {}, make("tr", {}, headings.map((each) => make("th", { scope: "col" }, each))));
  return make("table", { className }, head, bodies);
}

/** Shows a value in its column's unit. What the shop prints is its tooltip. */
function makeValue(column, value) {
  if (!value) return make("span", { className: "absent", title: "not stated" }, "–");
  return make("bdi", { title: value.text }, formatValue(column, value));
}

const makeNote = (text) => text && make("small", {}, text);

/** Lists the values that contradict the agreed one, each with its page. */
function makeRivals(value) {
  return (value?.rivals ?? []).map(([text, page]) => (
    make("small", { className: "rival" }, "but ", make("bdi", {}, text), ` in ${page}`)
  ));
}

function toggle(set, member, isIn) {
  if (isIn) set.add(member);
  else set.delete(member);
}
