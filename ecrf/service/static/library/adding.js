// Adds files that are dropped or chosen, and pasted text, and tells what came of them.
import { request } from "../shared/client.js";
import { button, count, h } from "../shared/dom.js";
import { nameSource } from "../shared/records.js";
import { acceptDrops, makeFileButton, openDialog, runInPlace, showMessage } from "../shared/widgets.js";
import { NO_FILTERS, writeAddress } from "./address.js";
import { once } from "./turns.js";
import { listFaults } from "./wording.js";

const OFFERED_NAMESAKES = 5;

export function makeAdding(section, { refresh, removeSource }) {
  const element = h("div", { class: "adding" });
  const chooser = makeFileButton("", addFiles);
  const pasted = h("textarea", { id: "library-pasted", rows: 10, "aria-label": "References", autofocus: true });
  let queue = Promise.resolve(); // Files that are dropped during an import wait for it.
  let waiting = 0;
  acceptDrops(section, addFiles);

  function addFiles(files) {
    add(files.length > 1 ? count(files.length, "file") : files[0].name, "files", { form: { files } });
  }

  // Resolves to whether the server took it.
  function add(name, route, body) {
    if (waiting++ === 0) element.replaceChildren();
    const place = h("div", {}, h("p", { class: "faint" }, `Waiting to add ${name}…`));
    element.append(place);
    const send = (onProgress) => request("POST", `v1/library/${route}`, { ...body, onProgress });
    return (queue = queue.then(async () => {
      const answer = await runInPlace(place, `Adding ${name}`, send);
      await refresh();
      waiting--;
      if (answer) showAccounts(place, answer, route === "files");
      return Boolean(answer?.files.some((file) => file.entries > 0));
    }));
  }

  const paste = once(async () => {
    const hint = h("p", { class: "faint" }, "They may be as they are printed, or an export such as BibTeX or RIS.");
    const isConfirmed = await openDialog("Paste references", [hint, pasted], { confirm: "Add" });
    const text = pasted.value;
    if (!isConfirmed || !text.trim()) return;
    add("the text", "text", { json: { text } }).then((isStored) => {
      if (isStored && pasted.value === text) pasted.value = "";
    });
  });

  // All pasted texts have one name, so only a file can be the newer version of its namesake.
  function showAccounts(place, { files, warnings }, mayReplace) {
    const sum = (key) => files.reduce((total, file) => total + file[key], 0);
    const whole = Object.fromEntries(["entries", "new", "joined", "known", "failed"].map((key) => [key, sum(key)]));
    const level = whole.entries === 0 ? "error" : whole.failed > 0 || warnings.length > 0 ? "warning" : "success";
    const name = files.length > 1 ? count(files.length, "file") : showName(files[0]);
    const doubts = h("span");
    const tellEach = (file) => (files.length > 1 && file.entries > 0 ? [[showName(file), ": ", tell(file)]] : []);
    const details = [...listFaults({ files, warnings }), ...files.flatMap(tellEach)];
    const offers = mayReplace && files.filter((file) => file.known === 0).map((file) => offerToReplace(file, files));
    showMessage(place, level, [name, ": ", tell(whole), " ", doubts, offers], details);
    if (whole.new + whole.joined > 0) tellDoubts(doubts);
  }

  // Files that came together are not versions of each other.
  function offerToReplace({ name, namesakes }, files) {
    const earlier = namesakes.filter((source) => !files.some((file) => file.source === source));
    if (earlier.length === 0) return null;
    const makeButton = (source) => {
      const label = earlier.length === 1 ? "the earlier one" : nameSource(source);
      return [" ", button(`Remove ${label}…`, async () => (await removeSource(source)) && offer.remove())];
    };
    const text = `An earlier file was called ${name} too, and its entries are kept. If this is a newer version of it:`;
    const offer = h("div", { class: "offer" }, text, earlier.slice(-OFFERED_NAMESAKES).map(makeButton));
    return offer;
  }

  return {
    element,
    paste,
    choose: () => chooser.querySelector("input").click(),
    makeButtons: () =>
      h(
        "span",
        { class: "toolbar" },
        makeFileButton("Add files", addFiles, { class: "primary", key: "A" }),
        button("Paste", paste, { key: "P" }),
      ),
  };
}

function showName({ name, source }) {
  const label = nameSource(source).startsWith(name) ? nameSource(source) : name; // A copy may have another name.
  return source ? h("a", { href: writeAddress({ ...NO_FILTERS, source }) }, label) : name;
}

// "12 entries (9 new, 3 already there), and 1 error."
function tell({ entries, new: founded, joined, known, failed }) {
  if (entries === 0) return "nothing could be added.";
  const share = (number) => (number < entries ? `${number.toLocaleString("en")} ` : entries > 1 ? "all " : "");
  const parts = [[founded, "new"], [joined, "merged with another entry"], [known, "already there"]]
    .filter(([number]) => number > 0)
    .map(([number, fate]) => share(number) + fate);
  const errors = failed > 0 ? `, and ${count(failed, "error")}` : "";
  return `${count(entries, "entry", "entries")} (${parts.join(", ")})${errors}.`;
}

async function tellDoubts(place) {
  const pairs = (await request("GET", "v1/library/overview").catch(() => null))?.doubtful_pairs;
  if (pairs > 0) place.append(h("a", { href: "#/duplicates" }, `Review ${count(pairs, "possible duplicate")}`), ".");
}
