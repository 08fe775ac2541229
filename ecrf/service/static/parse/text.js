// Draws an entry's text, with each field coloured and named, and each word as an element that can be selected.
import { h } from "../shared/dom.js";
import { findFields, isDoubtfulField, makeSlicer } from "./entries.js";
import { colour } from "./labels.js";

const NAME_PIXELS = 14; // the height of a field's name, above its words

// `changed` lists the runs of words to outline, as {first, last}.
export function drawText(entry, labels, { spans = entry.draft.spans, changed = [] } = {}) {
  const { draft, begins, ends } = entry;
  const slice = makeSlicer(entry);
  const marks = findFields(entry, draft.marks?.filter((mark) => mark[3] === 1) ?? []);
  const text = h("p", { class: "text", dir: "auto" });
  let [offset, word] = [0, 0];

  // Each piece has a `place`: 2i for word i, and 2i + 1 for the gap after it.
  function drawUpTo(parent, stop) {
    while (offset < stop) {
      const isWord = offset >= begins[word];
      const end = Math.min(stop, (isWord ? ends[word] : begins[word]) ?? stop);
      const piece = parent.appendChild(document.createElement("span"));
      piece.textContent = slice(offset, end);
      piece.place = isWord ? 2 * word : 2 * word - 1;
      piece.className = isWord ? "word" : "gap";
      if (marks.some((run) => covers(run, piece))) piece.classList.add("marked");
      if (changed.some((run) => covers(run, piece))) piece.classList.add("changed");
      if (isWord && end === ends[word]) word++;
      offset = end;
    }
  }

  for (const field of findFields(entry, spans)) {
    const label = labels.get(field.label) ?? { label: field.label, name: field.label, hue: 0 };
    const isMarked = marks.some((mark) => mark.first <= field.last && field.first <= mark.last);
    const sign = isMarked ? " ✎" : isDoubtfulField(field) && !draft.confirmed ? " ?" : "";
    const name = (label.shortName ?? label.name) + sign;
    const element = h("span", { class: "field", "data-label": field.label, "data-name": name });
    element.style.setProperty("--name-length", name.length); // A short field is widened to fit.
    element.style.setProperty("--length", field.end - field.start);
    drawUpTo(text, field.start);
    drawUpTo(text.appendChild(colour(element, label)), field.end);
  }
  drawUpTo(text, Array.from(draft.text).length);
  return text;
}

// Shows the words first to last as selected, or none.
export function showSelection(text, run) {
  for (const piece of text.querySelectorAll(".word, .gap")) {
    piece.classList.toggle("selected", Boolean(run) && covers(run, piece));
  }
}

// The index of the word at a point of the window, or of the nearest word of this text.
export function findWord(text, x, y) {
  const hit = document.elementFromPoint(x, y);
  if (hit?.matches(".word") && text.contains(hit)) return hit.place / 2;
  let best = { distance: Infinity };
  for (const word of text.querySelectorAll(".word")) {
    for (const box of word.getClientRects()) {
      const offLine = Math.max(box.top - NAME_PIXELS - y, y - box.bottom, 0);
      const distance = 1000 * offLine + Math.max(box.left - x, x - box.right, 0);
      if (distance < best.distance) best = { distance, index: word.place / 2 };
    }
  }
  return best.index;
}

function covers({ first, last }, { place }) {
  return 2 * first <= place && place <= 2 * last;
}
