// An entry is one reference of a list. It never changes: a correction makes a new one with the same id.
//
//   id, source    its own id, and the `saved_as` of the file or pasted text that it came from
//   draft         as the server gave it: {text, spans, record, confidence, marks, confirmed, edits, ...}
//   begins, ends  the offsets of its words. Like those of spans, they count code points.
//   doubt         what the model is least sure of: its "labels", "names", "bounds" or "fields"
//   rank          the model's confidence. It orders the list, and no correction changes it, so rows stay in place.
//   context       how it reads after the entries before it, if that differs:
//                 {record, confidence, is_short, is_tied, repeats}
//   mended        the words that the model relabelled after the last correction
//   before        its draft before the last learning, if that changed its labels
//   at            when the user last corrected it

const DOUBTFUL_BELOW = 0.8; // as in the command's reports

export function makeId() {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}

export const isChecked = ({ draft }) => Boolean(draft.confirmed || draft.marks);
export const isTouched = (entry) => isChecked(entry) || Boolean(entry.draft.edits);
export const getConfidence = ({ draft, context }) => context?.confidence ?? draft.confidence;
export const isDoubtful = (entry) => !isTouched(entry) && getConfidence(entry) < DOUBTFUL_BELOW;
export const isDoubtfulField = (field) => field.confidence < DOUBTFUL_BELOW;

// "12 references", where the kind is citation, and else as in "3 headers".
export function nameEntry(kind) {
  return kind === "citation" ? "reference" : ["header", "homepage"].includes(kind) ? kind : "record";
}

export function getRecord({ draft, context }) {
  const values = Object.entries({ ...(context?.record ?? draft.record), ...draft.edits });
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}

// Returns a function that slices an entry's text by code points.
export function makeSlicer({ draft: { text } }) {
  if (!/[\ud800-\udfff]/.test(text)) return (start, end) => text.slice(start, end);
  const characters = Array.from(text);
  return (start, end) => characters.slice(start, end).join("");
}

export function quoteWords(entry, first, last) {
  return makeSlicer(entry)(entry.begins[first], entry.ends[last]).replace(/\s+/g, " ");
}

// Gives each span that covers words its `first` and `last` word. A word belongs where its middle is.
export function findFields({ draft, begins, ends }, spans = draft.spans) {
  const middle = (index) => (begins[index] + ends[index] - 1) >> 1;
  const fields = [];
  let word = 0;
  for (const [label, start, end, confidence] of spans) {
    while (word < begins.length && middle(word) < start) word++;
    const first = word;
    while (word < begins.length && middle(word) < end) word++;
    if (first < word) fields.push({ label, start, end, confidence, first, last: word - 1 });
  }
  return fields;
}

// The label of each word, which is "" outside every field.
export function listLabels(entry, spans) {
  const labels = entry.begins.map(() => "");
  for (const { label, first, last } of findFields(entry, spans)) labels.fill(label, first, last + 1);
  return labels;
}

// The runs of words whose labels differ from those that `oldSpans` gave them, as {first, last, from, to}.
export function findChanges(entry, oldSpans, isLeftOut = () => false) {
  const [before, after] = [listLabels(entry, oldSpans), listLabels(entry)];
  const changes = [];
  for (const [index, to] of after.entries()) {
    const [from, run] = [before[index], changes.at(-1)];
    if (from === to || isLeftOut(index)) continue;
    if (run?.last === index - 1 && run.from === from && run.to === to) run.last = index;
    else changes.push({ first: index, last: index, from, to });
  }
  return changes;
}

// Gives entries the contexts that the server has found for their positions. One whose context stands stays itself.
export function addContexts(entries, contexts) {
  return entries.map((entry, position) => {
    const found = contexts[position];
    const context = found && { ...found, repeats: entries[found.repeats]?.id };
    return JSON.stringify(context) === JSON.stringify(entry.context) ? entry : { ...entry, context };
  });
}
