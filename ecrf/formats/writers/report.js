"use strict";
const main = document.querySelector("main");
const articles = [...main.children];
const byId = (id) => document.getElementById(id);
const plain = (text) => text.toLowerCase().replace(/\s+/g, " ");

function summarise() {
  const shown = articles.filter((article) => !article.hidden);
  const doubtful = shown.filter((article) => article.classList.contains("doubtful"));
  const part = shown.length < articles.length ? `${shown.length} of ` : "";
  const noun = articles.length === 1 ? "record" : "records";
  byId("summary").textContent = `${part}${articles.length} ${noun}, ${doubtful.length} doubtful`;
}

byId("doubtful-first").addEventListener("change", ({ target }) => {
  const order = [...articles];
  if (target.checked) order.sort((a, b) => a.dataset.confidence - b.dataset.confidence);
  main.replaceChildren();
  for (const article of order) main.append(article);
  scrollTo(0, 0);
});
byId("show-records").addEventListener("change", ({ target }) => {
  for (const article of articles) {
    if (!article.querySelector("figure")) article.querySelector("details").open = target.checked;
  }
});
byId("filter").addEventListener("input", ({ target }) => {
  const wanted = plain(target.value.trim());
  for (const article of articles) article.hidden = !plain(article.querySelector(".text").textContent).includes(wanted);
  summarise();
});
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("controls").hidden = false;
summarise();
