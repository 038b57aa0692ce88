// Search, paging and hovering. The page's own script defines `mount`, which brings one entry to life.
const byId = (id) => document.getElementById(id);
const entries = JSON.parse(byId("index").textContent);
const pageSize = Number(byId("controls").dataset.pageSize);
let found = entries;
let first = 0;
let turn = 0;

// Case, ё, stress marks and invisible characters make no difference; й stays й.
const fold = (text) =>
  text.toLowerCase().normalize("NFD").replace(/[\u0300\u0301\p{Cf}]/gu, "").normalize("NFC").replaceAll("ё", "е");
const roleName = (term) => term.replace(/^([rc]-)?arg(?=\d|m-)/, "$1a");
const names = (label, term) =>
  label === roleName(term) || label.startsWith(`${term}.`) || label.split("-").includes(term);

// A term that names a label is sought as one, and all such terms must meet in one predicate or tree.
function matcher(query) {
  const terms = fold(query).split(/\s+/).filter(Boolean);
  if (!terms.length) return () => true;
  for (const entry of entries) {
    entry.folded ??= fold(`${entry.name} ${entry.text} ${entry.labels.join(" ")}`);
    entry.groups ??= entry.labels.map((labels) => fold(labels).split(" "));
  }
  const has = (group, term) => group.some((label) => names(label, term));
  const labels = terms.filter((term) => entries.some((entry) => entry.groups.some((group) => has(group, term))));
  const inWords = (entry, term) => entry.folded.includes(term);
  const together = (entry) => entry.groups.some((group) => labels.every((term) => has(group, term)));
  return (entry) =>
    terms.every((term) => labels.includes(term) || inWords(entry, term)) &&
    (!labels.length || together(entry) || (labels.length === 1 && inWords(entry, ` ${labels[0]} `)));
}

async function unpack(entry) {
  const bytes = Uint8Array.from(atob(entry.packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function show(position) {
  const mine = ++turn;
  first = position - (position % pageSize);
  const shown = found.slice(first, first + pageSize);
  const holder = byId("entries");
  holder.ariaBusy = "true";
  const parts = await Promise.all(shown.map(unpack));
  if (mine !== turn) return;
  holder.innerHTML = parts.join("") || '<p class="quiet">Nothing on this page matches.</p>';
  holder.querySelectorAll("article").forEach(mount);
  for (const row of holder.querySelectorAll("[data-kind]")) row.classList.toggle("sought", row.dataset.kind === byId("filter").value);
  const range = shown.length > 1 ? `${first + 1}–${first + shown.length}` : first + shown.length;
  byId("found").textContent = `${range} of ${found.length} ${byId("controls").dataset.noun}`;
  byId("chosen").selectedIndex = position;
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + pageSize >= found.length;
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  if (position > first) {
    holder.children[position - first].scrollIntoView();
    scrollBy(0, -byId("controls").offsetHeight);
  }
  holder.ariaBusy = "false";
}

function search() {
  const matches = matcher(byId("search").value);
  const flags = [...byId("controls").querySelectorAll("input:checked")].map((box) => box.value);
  const filter = byId("filter").value;
  found = entries.filter(
    (entry) =>
      flags.every((flag) => entry.flags.includes(flag)) && (!filter || entry.filters.includes(filter)) && matches(entry),
  );
  byId("chosen").replaceChildren(...found.map((entry) => new Option(entry.name)));
  byId("chosen").hidden = found.length < 2;
  return show(0);
}

// Hovering over a word or an EDU lights its links and what they lead to.
byId("entries").addEventListener("pointerover", (event) => {
  document.querySelectorAll(".lit").forEach((shape) => shape.classList.remove("lit"));
  const hovered = event.target.closest("[data-ends]");
  if (!hovered) return;
  const picture = hovered.closest("svg");
  for (const link of picture.querySelectorAll(`[data-ends~="${hovered.dataset.ends}"], [data-ends="${hovered.dataset.ends}"]`)) {
    link.classList.add("lit");
    for (const end of link.dataset.ends.split(" ")) picture.querySelector(`[data-ends="${end}"]`)?.classList.add("lit");
  }
});

const filters = [...new Set(entries.flatMap((entry) => entry.filters))].sort();
byId("filter").append(...filters.map((name) => new Option(name)));
byId("filter").hidden = !filters.length;

// In the tables, a filter's or a cause's name leads to its examples.
for (const cell of document.querySelectorAll("#tables td:first-child, #run .panel + .panel td:first-child")) {
  const kind = [cell.textContent, `error: ${cell.textContent}`].find((name) => filters.includes(name));
  if (!kind) continue;
  const button = Object.assign(document.createElement("button"), { className: "jump", title: "Show examples" });
  button.append(...cell.childNodes);
  cell.append(button);
  button.onclick = async () => {
    byId("filter").value = kind;
    await search();
    scrollTo(0, document.querySelector("header").offsetHeight);
  };
}

// One table shows at a time, or the pictures would start several screens down. A second click closes it.
const titles = [...document.querySelectorAll("#titles button")];
function openTable(chosen) {
  titles.forEach((title, place) => {
    title.ariaPressed = place === chosen;
    byId("tables").children[place].hidden = place !== chosen;
  });
}
titles.forEach((title, place) => (title.onclick = () => openTable(title.ariaPressed === "true" ? -1 : place)));
openTable(0);

byId("controls").addEventListener("input", (event) =>
  event.target === byId("chosen") ? show(event.target.selectedIndex) : search(),
);
byId("previous").onclick = () => show(first - pageSize);
byId("next").onclick = () => show(first + pageSize);
search();
