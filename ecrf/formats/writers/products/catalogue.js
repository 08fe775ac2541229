// The products and the columns, and how they are searched, filtered and sorted. Nothing here draws.
"use strict";
const { currencies, attributes, products } = JSON.parse(document.getElementById("data").textContent);
const MAX_AUTOMATIC_COLUMNS = 8;
const MIN_AUTOMATIC_SHARE = 0.25; // of the products found, that must state an attribute for it to be shown unasked
const KEY_FEATURES = 4;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

for (const product of products) {
  product.name ||= product.offers[0]?.label ?? `Product ${product.id}`;
  product.cheapest = product.cheapest.map((index) => product.offers[index]);
  product.features = product.features.map(([attribute, text, number, important, pages, rivals]) => (
    { attribute, text, number, important, pages, rivals }
  ));
}

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const formatPrice = (offer) => offer.price && `${offer.price} ${offer.currency}`.trim();

// A column's `read` gives a product's value, or nothing. A value has `text`, and perhaps a `number` in the column's
// `unit`, a `note` and `rivals`. Numbers compare only within a `group`, which is a price's currency. A column of text
// has the unit null.
const textColumn = (name, getText) => ({
  name, unit: null, read: (product) => (getText(product) ? { text: getText(product) } : undefined),
});
const nameColumn = textColumn("Name", (product) => product.name);
const brandColumn = textColumn("Brand", (product) => product.brand);
const mpnColumn = textColumn("MPN", (product) => product.mpn);
const keyFeaturesColumn = textColumn("Key features", (product) => (product.keyFeatures ??= listKeyFeatures(product)));
const offersColumn = {
  name: "Offers", unit: "", read: ({ offers }) => ({ text: String(offers.length), number: offers.length }),
};
const availabilityColumn = textColumn(
  "Availability", ({ offers }) => [...new Set(offers.map((offer) => offer.availability))].filter(Boolean).join(", "),
);
const priceColumn = {
  name: "Lowest price",
  unit: "",
  currency: null, // the only one to show, if the user has chosen one
  read(product) {
    const [offer, ...others] = product.cheapest.filter(({ currency }) => currency === (this.currency ?? currency));
    if (!offer) return undefined;
    const note = [offer.availability === "in stock" ? "" : offer.availability, ...others.map(formatPrice)];
    const group = currencies.indexOf(offer.currency);
    return { text: formatPrice(offer), number: Number(offer.price), group, note: note.filter(Boolean).join(", ") };
  },
};
const attributeColumns = attributes.map(({ bareName, unit }, attribute) => ({
  name: bareName, unit, read: (product) => product.features.find((feature) => feature.attribute === attribute),
}));
const recordColumns = [priceColumn, brandColumn, mpnColumn, offersColumn, availabilityColumn, keyFeaturesColumn];

function listKeyFeatures(product) {
  const describe = ({ attribute, text }) => {
    const { name } = attributes[attribute];
    return fold(text).includes(fold(name)) ? text : `${name}: ${text}`;
  };
  const telling = product.features.filter((feature) => !repeatsRecord(feature, product));
  return telling.slice(0, KEY_FEATURES).map(describe).join(" · ");
}

function repeatsRecord({ text }, { name, brand, mpn }) {
  return [name, brand, mpn].some((own) => own.length === text.length && own.toLowerCase() === text.toLowerCase());
}

/** Writes an attribute's amount in its column's unit, and any other value as the shop prints it. */
function formatValue(column, { text, number }) {
  if (!column.unit || number === null) return text;
  const rounded = Math.abs(number) < 1000 ? number.toPrecision(4) : number.toFixed(1);
  return `${Number(rounded)}${"x%°".includes(column.unit) ? "" : "\u00a0"}${column.unit}`;
}

/** Returns the products that hold every word of the query. */
function searchProducts(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return products.filter((product) => words.every((word) => (product.words ??= listWords(product)).includes(word)));
}

function listWords({ name, brand, mpn, offers, features }) {
  const offered = offers.flatMap((offer) => [offer.name, offer.sku, offer.gtin, offer.label]);
  return fold([name, brand, mpn, ...offered, ...features.map((feature) => feature.text)].join("\n"));
}

/** Returns the products that pass a column's filter, which has some of `text`, `min` and `max`. */
function filterProducts(found, column, { text, min, max }) {
  const wanted = fold(text ?? "").trim();
  return found.filter((product) => {
    const value = column.read(product);
    if (!value) return false;
    if (column.unit === null) return fold(value.text).includes(wanted);
    return value.number !== null && value.number >= (min ?? -Infinity) && value.number <= (max ?? Infinity);
  });
}

/** Sorts by a column. In both directions each currency stays together, text follows numbers, and blanks come last. */
function sortProducts(found, column, direction) {
  const rank = (value) => (value ? value.group ?? Number(value.number === null) : Number.MAX_SAFE_INTEGER);
  const compare = (a, b) => (typeof a.number === "number" ? a.number - b.number : collator.compare(a.text, b.text));
  return found.map((product) => [column.read(product), product])
    .sort(([a], [b]) => rank(a) - rank(b) || (a ? direction * compare(a, b) : 0))
    .map(([, product]) => product);
}

/** Lists the attributes of some products, with how many state each. The common and the important come first. */
function rankAttributes(found) {
  const tallies = new Map();
  for (const product of found) {
    for (const feature of product.features) {
      const column = attributeColumns[feature.attribute];
      if (!tallies.has(column)) tallies.set(column, { column, stated: 0, score: 0, repeated: 0, first: feature.text });
      const tally = tallies.get(column);
      tally.stated += 1;
      tally.score += 1 + 2 * feature.important;
      tally.repeated += repeatsRecord(feature, product);
      tally.varies ||= feature.text !== tally.first;
    }
  }
  return [...tallies.values()].sort((a, b) => b.score - a.score);
}

/** Chooses the columns that tell these products apart. Mixed goods share few, and get their key features instead. */
function chooseColumns(found) {
  const least = Math.max(MIN_AUTOMATIC_SHARE * found.length, Math.min(2, found.length));
  const shared = rankAttributes(found)
    .filter(({ stated, repeated, varies }) => stated >= least && 2 * repeated < stated && (varies || found.length < 2))
    .slice(0, MAX_AUTOMATIC_COLUMNS).map(({ column }) => column);
  const own = [priceColumn, brandColumn];
  if (found.some(({ offers }) => offers.length > 1)) own.push(offersColumn);
  if (shared.length < KEY_FEATURES) own.push(keyFeaturesColumn);
  return [...own.filter((column) => found.some((product) => column.read(product))), ...shared];
}
