// Prints the values of records as text. A paper's record is a CSL item; other kinds hold strings or lists of them.

const FIELD_NAMES = {
  author: "Authors",
  editor: "Editors",
  translator: "Translators",
  issued: "Date",
  "container-title": "Published in",
  "collection-title": "Series",
  "publisher-place": "Place",
  "citation-key": "Key",
  page: "Pages",
  mpn: "MPN",
  sku: "SKU",
  gtin: "GTIN",
};
const sourceNumbers = new Map(); // of each source, among those with its name

export function nameField(key) {
  const name = key.replace(/^custom\./, "").replace(/[-_]/g, " ");
  return Object.hasOwn(FIELD_NAMES, key) ? FIELD_NAMES[key] : name.charAt(0).toUpperCase() + name.slice(1);
}

// "van Beethoven, Ludwig, Jr.", or an organisation's name.
export function printName(name) {
  const family = [name["non-dropping-particle"], name.family].filter(Boolean).join(" ");
  const given = [name.given, name["dropping-particle"]].filter(Boolean).join(" ");
  return name.literal ?? [family, given, name.suffix].filter(Boolean).join(", ");
}

// "1984-05-01", with a slash between the ends of a range.
export function printDate(date) {
  const printParts = (parts) => parts.map((part, index) => String(part).padStart(index ? 2 : 0, "0")).join("-");
  return date["date-parts"]?.map(printParts).join("/") ?? date.literal ?? date.raw ?? "";
}

export function printValue(value) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(printValue).join("; ");
  if (typeof value !== "object") return String(value);
  if ("date-parts" in value || "raw" in value) return printDate(value);
  if ("family" in value || "given" in value || "literal" in value) return printName(value);
  return Object.entries(value).map(([key, each]) => `${key}: ${printValue(each)}`).join(", ");
}

// A source's file name, with its number if an earlier source has that name too. An address stays whole.
export function nameSource(source) {
  const name = source?.replace(/^(upload|file):[0-9a-f]{16}\//, "") ?? "a text";
  return sourceNumbers.get(source) > 1 ? `${name}, no. ${sourceNumbers.get(source)}` : name;
}

// Tells `nameSource` of the library's sources, in the order in which they came.
export function numberSources(sources) {
  const seen = new Map();
  sourceNumbers.clear();
  for (const source of sources) {
    const name = nameSource(source);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    sourceNumbers.set(source, seen.get(name));
  }
}
