// The name, the key and the colour of each label.

// Other labels take the first free letter of their name.
const KEYS = {
  author: "a", title: "t", container: "c", editor: "e", date: "d", volume: "v", issue: "i", pages: "p",
  publisher: "b", location: "l", series: "s", genre: "g", url: "u", note: "n", other: "o", translator: "r",
  institution: "w", edition: "h", identifier: "f", "citation-number": "m", "": "x",
};
// Labels that often stand side by side are far apart on the circle of hues.
const HUES = {
  author: 255, title: 145, container: 60, editor: 305, date: 15, volume: 200, issue: 330, pages: 105,
  publisher: 280, location: 175, institution: 225, series: 350, identifier: 295, url: 235, genre: 40,
};
const NAMES = { "": "No field", "citation-number": "Number", url: "URL" };
const SHORT_NAMES = { "citation-number": "No.", volume: "Vol." }; // for above a field of a digit or two
const HINTS = {
  container: "The journal, book or proceedings that holds the work",
  "citation-number": "The reference's number or mark in its list",
  identifier: "A DOI, an ISBN, an arXiv number or the like",
  genre: "Such as “PhD thesis” or “Technical report”",
};
const SPARE_KEYS = "abcdefghijklmnopqrstuvwxyz1234567890";
const look = (table, label) => (Object.hasOwn(table, label) ? table[label] : undefined);

export function nameLabel(label) {
  return look(NAMES, label) ?? label.replace(/[-_]/g, " ").replace(/^./, (letter) => letter.toUpperCase());
}

// Returns a map from each label, and from "" for none, to {label, name, shortName, key, hue, hint}.
export function describeLabels(labels) {
  const all = [...labels, ""];
  const taken = new Set(all.map((label) => look(KEYS, label)));
  const takeKey = (label) => {
    const key = [...label.toLowerCase(), ...SPARE_KEYS].find((each) => SPARE_KEYS.includes(each) && !taken.has(each));
    taken.add(key);
    return key;
  };
  const describe = (label, index) => ({
    label,
    name: nameLabel(label),
    shortName: look(SHORT_NAMES, label),
    key: look(KEYS, label) ?? takeKey(label),
    hue: look(HUES, label) ?? (255 + index * 137.5) % 360,
    hint: look(HINTS, label),
  });
  return new Map(all.map((label, index) => [label, describe(label, index)]));
}

// Gives an element the colour of a label. What is no part of a record is grey.
export function colour(element, { label, hue }) {
  element.style.setProperty("--hue", hue);
  element.classList.toggle("grey", ["", "citation-number", "other", "marker"].includes(label));
  return element;
}
