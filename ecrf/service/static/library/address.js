// The view's place, which is a search and perhaps an open object, and how the address spells it.

const SEARCH_KEYS = ["q", "kind", "years", "type", "source"];

// Every value is a string, and "" if it is absent.
export function readAddress(parameters) {
  return Object.fromEntries([...SEARCH_KEYS, "id"].map((key) => [key, parameters.get(key) ?? ""]));
}

export function writeAddress(place) {
  const query = String(new URLSearchParams(Object.entries(place).filter(([, value]) => value)));
  return query ? `#/library?${query}` : "#/library";
}

export function searchOf(place) {
  return Object.fromEntries(SEARCH_KEYS.map((key) => [key, place[key]]));
}

export function isSameSearch(first, second) {
  return SEARCH_KEYS.every((key) => first[key] === second[key]);
}

export function isFiltered(search) {
  return SEARCH_KEYS.some((key) => key !== "kind" && search[key]);
}

export const NO_FILTERS = { q: "", years: "", type: "", source: "" };
