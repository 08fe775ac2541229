// The table of products and its controls. Only the first rows are drawn, so that a large catalogue stays quick.
const ROWS_AT_A_TIME = 100;
const MAX_SUGGESTIONS = 50;
const { tHead: head, tBodies: [body] } = byId("products");
const view = {
  found: products, // by the search box
  listed: products, // those of them that pass the filters, in order
  chosenColumns: null, // the user's own choice, if there is one
  columns: [],
  filters: new Map(), // by column
  order: { column: null, direction: 1 },
  ticked: new Set(),
};

/** Draws the whole table. A column that filters or sorts it is never hidden. */
function drawTable() {
  const inUse = [...view.filters.keys(), view.order.column].filter(Boolean);
  view.columns = [...new Set([nameColumn, ...(view.chosenColumns ?? chooseColumns(view.found)), ...inUse])];
  head.replaceChildren(make("tr", {}, view.columns.map(makeHeading)));
  drawRows();
}

/** Filters, sorts and draws the rows. The headings stay, since the user may be typing in one. */
function drawRows() {
  const { column, direction } = view.order;
  view.listed = [...view.filters].reduce((found, filter) => filterProducts(found, ...filter), view.found);
  if (column) view.listed = sortProducts(view.listed, column, direction);
  view.columns.forEach((each, at) => {
    head.rows[0].cells[at].ariaSort = each !== column ? null : direction > 0 ? "ascending" : "descending";
  });
  body.replaceChildren();
  drawMoreRows();
  document.querySelector("main").scrollTop = 0;
}

function drawMoreRows() {
  const start = body.rows.length;
  body.append(...view.listed.slice(start, start + ROWS_AT_A_TIME).map(makeRow));
  const left = view.listed.length - body.rows.length;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${left.toLocaleString("en")} left)`;
  summarise();
}

function summarise() {
  const { listed, ticked, filters } = view;
  const part = listed.length < products.length ? `${listed.length.toLocaleString("en")} of ` : "";
  const hint = !listed.length ? "Nothing matches."
    : ticked.size > 1 ? "Enter on a tick box also compares."
    : "Tick two or more to compare them, or open a name for its offers.";
  byId("summary").textContent = `${part}${count(products.length, "product")}. ${products.length ? hint : ""}`;
  byId("compare").textContent = ticked.size ? `Compare ${ticked.size}` : "Compare";
  byId("compare").disabled = ticked.size < 2;
  byId("untick").hidden = !ticked.size;
  byId("reset").disabled = !filters.size && !byId("search").value;
}

// Headings

function makeHeading(column) {
  const sort = make("button", { title: `Sort by ${column.name}` }, column.name, column.unit && ` (${column.unit})`);
  sort.onclick = () => {
    view.order = { column, direction: view.order.column === column ? -view.order.direction : 1 };
    drawRows();
  };
  const filter = column.unit === null ? makeTextFilter(column)
    : column === priceColumn && currencies.length > 1 ? makePriceFilter()
    : makeRange(column);
  return make("th", { scope: "col", className: classify(column) }, sort, make("div", { className: "filter" }, filter));
}

const classify = (column) => (column === keyFeaturesColumn ? "wide" : column.unit === null ? "text" : "number");

/** Sets one part of a column's filter, or clears it with null. */
function setFilter(column, part, value) {
  const filter = { ...view.filters.get(column), [part]: value };
  if (Object.values(filter).every((each) => each === null)) view.filters.delete(column);
  else view.filters.set(column, filter);
  drawRows();
}

function makeTextFilter(column) {
  const value = view.filters.get(column)?.text ?? "";
  const input = make("input", { type: "search", placeholder: "contains", ariaLabel: `${column.name} contains`, value });
  input.oninput = () => setFilter(column, "text", input.value.trim() || null);
  if (column !== nameColumn && column !== keyFeaturesColumn) {
    input.setAttribute("list", "suggestions");
    input.onfocus = () => suggestValues(column);
  }
  return input;
}

function suggestValues(column) {
  const counts = new Map();
  for (const value of view.found.map((product) => column.read(product))) {
    if (value) counts.set(value.text, (counts.get(value.text) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_SUGGESTIONS);
  byId("suggestions").replaceChildren(...commonest.map(([value]) => make("option", { value })));
}

function makeRange(column) {
  return ["min", "max"].map((part) => {
    const value = view.filters.get(column)?.[part] ?? "";
    const ariaLabel = `${column.name} ${part}`;
    const input = make("input", { type: "number", step: "any", placeholder: part, ariaLabel, value });
    input.oninput = () => setFilter(column, part, Number.isNaN(input.valueAsNumber) ? null : input.valueAsNumber);
    return input;
  });
}

/** Makes the filter of prices in several currencies, whose range holds for only one of them. */
function makePriceFilter() {
  const options = ["Any currency", ...currencies].map((currency) => make("option", {}, currency || "Not stated"));
  const select = make("select", { ariaLabel: "Currency" }, options);
  const range = makeRange(priceColumn);
  const showRange = () => range.forEach((input) => (input.hidden = priceColumn.currency === null));
  select.selectedIndex = currencies.indexOf(priceColumn.currency) + 1;
  select.onchange = () => {
    priceColumn.currency = currencies[select.selectedIndex - 1] ?? null;
    for (const input of range) input.value = "";
    showRange();
    view.filters.delete(priceColumn);
    setFilter(priceColumn, "currency", priceColumn.currency);
  };
  showRange();
  return [select, ...range];
}

// Rows

function makeRow(product) {
  const tick = make("input", { type: "checkbox", checked: view.ticked.has(product), ariaLabel: `Tick ${product.name}` });
  tick.onchange = () => {
    toggle(view.ticked, product, tick.checked);
    summarise();
  };
  tick.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the same stroke would press the dialog's Close button
    byId("compare").click();
  };
  const name = make("button", { title: product.name }, make("bdi", { className: "clamped" }, product.name));
  name.onclick = () => showProduct(product);
  const cells = view.columns.slice(1).map((column) => makeCell(column, product));
  return make("tr", {}, make("th", { scope: "row" }, make("div", {}, tick, name)), cells);
}

function makeCell(column, product) {
  const value = column.read(product);
  const shown = makeValue(column, value);
  if (value && typeof value.number !== "number") shown.className = "clamped";
  const title = value?.rivals?.map(([text, page]) => `but ${text} in ${page}`).join("\n");
  const mark = title && make("mark", { role: "img", title, ariaLabel: title }, "!");
  return make("td", { className: classify(column) }, make("div", {}, mark, shown), makeNote(value?.note));
}

// Controls

byId("search").oninput = ({ target }) => {
  view.found = searchProducts(target.value);
  drawTable();
};
byId("choose").onclick = () => showColumnChoice(view.found, view.columns.slice(1), (columns) => {
  view.chosenColumns = columns;
  const isDropped = (column) => columns && column !== nameColumn && !columns.includes(column);
  for (const column of [...view.filters.keys()].filter(isDropped)) view.filters.delete(column);
  if (isDropped(view.order.column)) view.order.column = null;
  if (isDropped(priceColumn)) priceColumn.currency = null;
  drawTable();
});
byId("reset").onclick = () => {
  view.filters.clear();
  view.found = products;
  priceColumn.currency = null;
  byId("search").value = "";
  byId("search").focus();
  drawTable();
};
byId("compare").onclick = () => showComparison([...view.ticked]);
byId("untick").onclick = () => {
  view.ticked.clear();
  for (const tick of body.querySelectorAll("input")) tick.checked = false;
  byId("search").focus();
  summarise();
};
byId("more").onclick = () => {
  const first = body.rows.length;
  drawMoreRows();
  body.rows[first].querySelector("input").focus();
};
drawTable();
