// Starts the workbench, and shows the view that the address names, such as #/library?id=3.
//
// A view's module exports `mount(section, service)`, which is called once and may be async. It returns
// `{show(parameters), hide()}`: `show` is called whenever the view is opened or its address changes.
import { request, useToken } from "./shared/client.js";
import { h } from "./shared/dom.js";
import { addKeys, showKeys } from "./shared/keys.js";
import { openDialog, showMessage } from "./shared/widgets.js";

const VIEWS = {
  parse: () => import("./parse/view.js"),
  library: () => import("./library/view.js"),
  duplicates: () => import("./duplicates/view.js"),
};
const mounted = new Map(); // promises of views, by name
const trouble = document.getElementById("trouble");
let current = null;

async function route(service) {
  takeTokenFromAddress();
  const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  const name = Object.hasOwn(VIEWS, path) ? path : "parse";
  const section = document.getElementById(name);
  const previous = current;
  current = name;
  for (const link of document.querySelectorAll("#bar nav a")) {
    const isCurrent = link.dataset.view === name;
    link.ariaCurrent = isCurrent ? "page" : null;
    document.getElementById(link.dataset.view).hidden = !isCurrent;
  }
  document.title = `${section.ariaLabel} – ecrf`;
  if (previous !== name) {
    section.focus({ preventScroll: true });
    mounted.get(previous)?.then((view) => view.hide?.());
  }
  if (!mounted.has(name)) mounted.set(name, VIEWS[name]().then((module) => module.mount(section, service)));
  try {
    const view = await mounted.get(name);
    trouble.replaceChildren();
    if (current === name) await view.show(new URLSearchParams(query));
  } catch (error) {
    showMessage(trouble, "error", `This view could not be opened, so reload the page. ${error.message}`);
  }
}

// The token comes after the #, which a browser sends to no server. It is taken out, to stay out of bookmarks.
function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  useToken(location.hash.slice("#token=".length));
  history.replaceState(null, "", "#/parse");
}

async function askForToken(wasWrong) {
  const input = h("input", { type: "password", autocomplete: "off", autofocus: true, size: 32 });
  const hint = wasWrong ? "That is not this server's token." : "The server printed it, or was given it, as it started.";
  const content = [h("p", {}, hint), h("label", {}, "Token ", input)];
  await openDialog("This server needs a token", content, { confirm: "Continue", cancel: null });
  useToken(input.value.trim());
}

async function connect() {
  takeTokenFromAddress();
  for (let tries = 0; ; tries++) {
    try {
      return await request("GET", "v1/service");
    } catch (error) {
      if (error.status !== 401) throw error;
      await askForToken(tries > 0);
    }
  }
}

// A file that is dropped beside a drop zone would replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
document.getElementById("help").addEventListener("click", showKeys);
addKeys(document.body, [
  ...Object.keys(VIEWS).map((name, index) => ({
    key: `Alt+${index + 1}`,
    help: `Go to ${document.getElementById(name).ariaLabel}`,
    inFields: true,
    run: () => (location.hash = `#/${name}`),
  })),
  { key: "?", help: "Show these keys", run: showKeys },
]);
try {
  const service = await connect();
  addEventListener("hashchange", () => route(service));
  await route(service);
} catch (error) {
  showMessage(trouble, "error", error.message);
}
