// Talks to the server. A failure is thrown as a `RequestError`, whose message is a sentence to show as it is.

const BUSY_RETRIES = 3;
let limits = {}; // as v1/service states them

export class RequestError extends Error {
  // `status` is 0 if no answer came.
  constructor(status, message) {
    const sentence = message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)); // not a file's name
    super(/[.?]$/.test(sentence) ? sentence : `${sentence}.`);
    this.status = status;
  }
}

// Turns a message's remedies, which speak of the command, into those of the workbench.
export function reword(message) {
  return message
    .replaceAll("`one_per_line`", "“One per line” in Parse")
    .replaceAll("`ecrf db import`", "the Library view")
    .replaceAll(/,? or name its encoding with `encoding`/g, "")
    .replaceAll("give `encoding`", "save it as UTF-8");
}

export function useToken(token) {
  localStorage.setItem("token", encodeURIComponent(token));
}

// Sends a request and returns the JSON of its answer. `path` has no leading slash.
// `query` and `form` are objects whose values may be arrays; those of `form` may be Files.
// `onProgress` is told {stage, done, total}. A request that `signal` aborts throws an AbortError.
export async function request(method, path, options = {}) {
  const response = await send(method, path, options);
  try {
    if (response.headers.get("content-type") === "application/x-ndjson") {
      return await readProgress(response, options.onProgress);
    }
    const answer = response.status === 204 ? null : await response.json();
    if (path === "v1/service") limits = answer;
    return answer;
  } catch (error) {
    fail(error);
  }
}

// Sends a request as `request` does, and has the browser save the answer as the file `name`. Returns its warnings.
export async function download(method, path, name, options = {}) {
  const response = await send(method, path, options);
  saveFile(await response.blob().catch(fail), name);
  return JSON.parse(response.headers.get("Ecrf-Warnings") ?? "[]");
}

export function saveFile(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function send(method, path, { query, json, form, onProgress, signal }) {
  const token = localStorage.getItem("token");
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(json !== undefined && { "Content-Type": "application/json" }),
    ...(onProgress && { Accept: "application/x-ndjson" }),
  };
  const url = query ? `${path}?${collect(new URLSearchParams(), query)}` : path;
  const body = form ? checkSize(collect(new FormData(), form)) : JSON.stringify(json);
  for (let retries = 0; ; retries++) {
    const response = await fetch(url, { method, headers, body, signal }).catch(fail);
    if (response.ok) return response;
    if (response.status === 401) throw new RequestError(401, "The server's token has changed: reload the page");
    if (response.status !== 503 || retries === BUSY_RETRIES) {
      const answer = await response.json().catch(() => ({}));
      throw new RequestError(response.status, answer.error ?? `The server answered ${response.status}`);
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

function collect(fields, values) {
  for (const [name, value] of Object.entries(values)) {
    for (const each of [value].flat()) if (each != null && each !== "") fields.append(name, each);
  }
  return fields;
}

// A browser sends all of an upload before it reads the refusal.
function checkSize(form) {
  const files = [...form.values()].filter((value) => value instanceof File);
  if (files.length > limits.max_files) {
    const number = limits.max_files.toLocaleString("en");
    throw new RequestError(413, `These are more than ${number} files: add fewer at a time`);
  }
  if (files.reduce((sum, file) => sum + file.size, 0) > limits.max_upload_bytes) {
    const size = limits.max_upload_bytes >> 20;
    throw new RequestError(413, `This is more than ${size} MB: add less at a time, or use the ecrf command`);
  }
  return form;
}

async function readProgress(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = piece.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop();
    for (const { progress, status, answer } of lines.map((line) => JSON.parse(line))) {
      if (progress) onProgress(progress);
      else if (status < 400) return answer;
      else throw new RequestError(status, answer.error);
    }
  }
  throw new TypeError("the answer was cut short");
}

function fail(error) {
  if (error instanceof RequestError || error.name === "AbortError") throw error;
  throw new RequestError(0, "The server does not answer. Check that “ecrf serve” is running, and try again");
}
