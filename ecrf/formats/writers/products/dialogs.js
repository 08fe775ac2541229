// What opens over the table: one product in full, several side by side, and the choice of columns.
const MAX_LISTED_COLUMNS = 200;
const dialog = document.querySelector("dialog");

function openDialog(title, ...children) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...children.filter(Boolean));
  if (!dialog.open) dialog.showModal();
  byId("dialog-body").scrollTo(0, 0);
}
byId("close").onclick = () => dialog.close();

// One product

function showProduct(product) {
  const { id, brand, mpn, offers, features } = product;
  const disputed = features.filter((feature) => feature.rivals);
  const facts = [`Product ${id}`, brand, mpn && `MPN ${mpn}`, count(features.length, "feature")];
  const rows = features.map(makeFeatureRow);
  const showDisputed = (isOnly) => rows.forEach((row, at) => (row.hidden = isOnly && !features[at].rivals));
  openDialog(
    product.name,
    make("p", {}, facts.filter(Boolean).join(" · ")),
    makeTable("offers", ["Page", "Price", "Codes"], make("tbody", {}, offers.map(makeOfferRow))),
    disputed.length && makeCheckbox(`Show only disagreements (${disputed.length})`, false, showDisputed),
    rows.length && makeTable("features", ["Feature", "Value", "Pages"], make("tbody", {}, rows)),
  );
}

function makeOfferRow(offer, index) {
  const link = { href: offer.source, target: "_blank", rel: "noopener noreferrer" };
  const page = /^https?:\/\//i.test(offer.source) ? make("a", link, offer.label) : offer.label;
  const codes = [offer.sku && `SKU ${offer.sku}`, offer.gtin && `GTIN ${offer.gtin}`];
  return make(
    "tr", {},
    make("th", { scope: "row", title: offer.source }, `${index + 1}. `, page, makeNote(offer.name)),
    make("td", {}, formatPrice(offer) || "–", makeNote(offer.availability)),
    make("td", {}, codes.map(makeNote)),
  );
}

function makeFeatureRow(feature) {
  const { name } = attributes[feature.attribute];
  return make(
    "tr", {},
    make("th", { scope: "row" }, feature.important ? make("strong", { title: "important" }, name) : name),
    make("td", {}, make("bdi", {}, feature.text), makeRivals(feature)),
    make("td", {}, feature.pages.join(", ")),
  );
}

// Several products

function showComparison(chosen) {
  const features = rankAttributes(chosen).filter(({ stated, repeated }) => repeated < stated);
  const anyPrice = { ...priceColumn, currency: null };
  const columns = [anyPrice, brandColumn, mpnColumn, ...features.map(({ column }) => column)];
  const shared = [], lone = [];
  for (const column of columns) {
    const values = chosen.map((product) => column.read(product));
    const stated = values.filter(Boolean);
    if (stated.length) (stated.length > 1 ? shared : lone).push(makeComparedRow(column, values));
  }
  const heading = make("th", { scope: "rowgroup", colSpan: chosen.length + 1 }, "Stated for only one product");
  const table = makeTable(
    "comparison",
    ["Feature", ...chosen.map(({ name }) => make("bdi", { className: "clamped", title: name }, name))],
    make("tbody", {}, shared),
    lone.length && make("tbody", {}, make("tr", {}, heading), lone),
  );
  const differences = shared.filter((row) => row.className).length;
  const showDifferences = (isOnly) => table.classList.toggle("only-differences", isOnly);
  openDialog(
    `${count(chosen.length, "product")} side by side`,
    makeCheckbox(`Show only differences (${differences}, marked ≠)`, false, showDifferences),
    table,
  );
}

function makeComparedRow(column, values) {
  const differs = new Set(values.filter(Boolean).map((value) => makeKey(column, value))).size > 1;
  return make(
    "tr", { className: differs ? "differs" : "" },
    make("th", { scope: "row" }, differs && make("span", { role: "img", ariaLabel: "differs" }, "≠ "), column.name),
    values.map((value) => make("td", {}, makeValue(column, value), makeNote(value?.note), makeRivals(value))),
  );
}

/** Returns what two values share if they are the same but for their unit, letter case, spacing or order as lists. */
function makeKey(column, value) {
  if (column.unit === "" && value.number !== null) return `${value.number} ${value.group}`;
  return fold(formatValue(column, value)).split(/;|, | \/ /).map((item) => item.replace(/\s/g, "")).sort().join();
}

// The choice of columns

/** Offers the columns of the products found. `onChoice` gets a list of columns, or null for the automatic ones. */
function showColumnChoice(found, shown, onChoice) {
  const chosen = new Set(shown);
  const stated = new Map(rankAttributes(found).map((tally) => [tally.column, tally.stated]));
  const columns = [...new Set([...recordColumns, ...shown, ...stated.keys()])];
  const list = make("div", { className: "choices" });
  const makeChoice = (column) => makeCheckbox(
    make("span", {}, column.name, stated.has(column) && makeNote(count(stated.get(column), "product"))),
    chosen.has(column),
    (isChosen) => {
      toggle(chosen, column, isChosen);
      onChoice([...chosen]);
    },
  );
  const fill = (query) => {
    const matches = columns.filter((column) => fold(column.name).includes(fold(query).trim()));
    const hidden = matches.length - MAX_LISTED_COLUMNS;
    list.replaceChildren(...matches.slice(0, MAX_LISTED_COLUMNS).map(makeChoice));
    if (hidden > 0) list.append(make("p", {}, `Type a name to find ${count(hidden, "rarer column")}.`));
    if (!matches.length) list.append(make("p", {}, "The products found have no such feature."));
  };
  const search = make("input", { type: "search", placeholder: "Find a column", ariaLabel: "Find a column" });
  search.oninput = () => fill(search.value);
  const automatic = make("button", {}, "Choose automatically");
  automatic.onclick = () => {
    onChoice(null);
    dialog.close();
  };
  fill("");
  openDialog("Columns", make("p", { className: "controls" }, search, automatic), list);
  search.focus();
}
