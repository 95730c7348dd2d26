// Shows the facts that the address asks for: as a list of entities, as a drawing and as cards.

const CARDS = 40, LISTED = 100, MOST_DRAWN = 300;
let view, plenty = 1, cardsShown = () => CARDS;

const placeNow = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const showTab = tab => {
  document.body.dataset.tab = tab;
  for (const button of byId("tabs").children) button.ariaPressed = button.value === tab;
};

// `all` are the facts of the place, and `some` those that pass the filters.
function viewOf({pair, ...place}) {
  const least = Number(byId("least").value), plain = byId("plain").checked;
  const passes = fact => fact.confidence >= least && (!plain || fact.stance === "plain");
  const centre = entityById.get(place.entity), source = documents[Number(place.document)];
  const found = place.q && search(place.q);
  const from = number => sentences[number].document === source;
  const all = centre ? centre.facts : found ? found.stated : !source ? facts
    : facts.filter(fact => fact.sentence.document === source || fact.others?.some(from));
  const some = all.filter(passes);
  return {place, centre, source, found, passes, all, some, tally: tally(some)};
}

function listEntities() {
  const {found, centre, passes} = view;
  let {ranked, count} = view.tally;
  if (found?.named.length) {
    const counts = new Map(found.named.map(entity => [entity, entity.facts.filter(passes).length]));
    count = entity => counts.get(entity);
    ranked = d3.sort(found.named.filter(count), entity => -found.closeness(entity),
      entity => -INTEREST[entity.kind], entity => -count(entity));
  }
  const line = (entity, className) => Object.assign(entityLink(entity, dot(entity.family),
    isolated(entity.label), element("small", {title: "facts"}, NUMBERS.format(count(entity)))),
  {className, title: readable(entity.label)});
  view.chips = found?.named.length ? ranked.slice(0, 5).map(entity => line(entity, "chip")) : [];
  const family = byId("type").value;
  const listed = ranked.filter(entity => entity !== centre && (!family || entity.family === family));
  byId("entities-title").textContent = centre
    ? counted(listed.length, "neighbour") : counted(listed.length, "entity", "entities");
  paged(byId("entity-list"), byId("more-entities"), listed,
    entity => element("li", {}, line(entity, "")), LISTED);
  byId("entity-list").parentNode.scrollTop = 0;
}

function drawView() {
  const {centre, some, tally, place} = view;
  const room = Math.max(2, Math.min(MOST_DRAWN, Math.round(roomFor(centre) * plenty)));
  const chosen = centre ? around(centre, some, tally, room) : overview(some, tally, room);
  const drawn = draw(chosen, some, centre, place), total = Math.max(tally.ranked.length, chosen.size);
  const whole = some.length < facts.length ? ` (${NUMBERS.format(facts.length)} in all)` : "";
  byId("drawn").textContent = `Drawn: ${NUMBERS.format(chosen.size)} of ${
    counted(total, "entity", "entities")}, ${NUMBERS.format(drawn)} of ${
    counted(some.length, "fact")}${whole}`;
  byId("further").disabled = chosen.size === total || room === MOST_DRAWN;
  byId("fewer").disabled = chosen.size <= 4;
  choosePair(placeNow().pair);
}

function about(pair) {
  const {centre, source, found, place} = view;
  const title = (...parts) => element("h1", {}, ...parts);
  const line = (...parts) => element("p", {}, ...parts);
  if (pair) {
    return [title(between(" and ", pair.map(entity => entityLink(entity, isolated(entity.label))))),
      line(element("a", {href: address(place)}, "Show the other facts again"))];
  }
  if (centre) {
    const {family, kind, aliases, mentions, documents, kbId} = centre;
    const type = kind === "local" ? "not resolved to a name" : FAMILIES[family];
    const where = `${counted(mentions, "mention")} in ${counted(documents, "document")}`;
    return [title(isolated(centre.label)),
      line(dot(family), " ", between(" · ", [type, where, kbId && isolated(kbId)])),
      aliases.length > 0 && line("Also: ", between(", ", aliases.map(isolated)))];
  }
  if (found) return [title("“", isolated(place.q), "”"), element("div", {}, view.chips)];
  if (source) {
    const [name, ...others] = namesOfDocument(source);
    return [title(isolated(name ?? "Document")), line(between(" · ", others.map(isolated)))];
  }
  return [title("Overview"), line(`${counted(facts.length, "fact")} about ${
    counted(entities.length, "entity", "entities")}, from ${counted(documents.length, "document")}.`,
  facts.length > 0 && " Choose an entity, or an arrow, to read what is said.")];
}

function listFacts({scroll = 0, cards = CARDS} = {}) {
  const ends = placeNow().pair?.split(",").map(id => entityById.get(id));
  const pair = ends?.length === 2 && ends.every(Boolean) && ends;
  const joins = fact => fact.subject !== fact.object && endsOf(fact).every(end => pair.includes(end));
  const all = pair ? view.all.filter(joins) : view.all, some = pair ? view.some.filter(joins) : view.some;
  const nearby = !pair && view.found ? view.found.nearby.filter(view.passes) : [];
  byId("order").hidden = Boolean(view.source);
  const asked = view.found ? view.found.called : () => false;
  const ordered = own => byId("order").value === "text" || view.source ? own.map(fact => [fact])
    : d3.sort(repeatsOf(own), ([first]) => !endsOf(first).some(asked), repeats => -worth(repeats));
  const aside = text => [element("p", {className: "aside"}, text)];
  const items = [
    ...some.length + nearby.length ? ordered(some) : aside("No facts match."),
    ...nearby.length ? aside(`${counted(nearby.length, "fact")} with these words only in the sentence`) : [],
    ...ordered(nearby),
  ];
  const hidden = all.length - some.length;
  byId("count").textContent = counted(some.length, "fact")
    + (hidden ? `, and ${NUMBERS.format(hidden)} filtered out` : "");
  byId("about").replaceChildren(...about(pair).filter(Boolean));
  document.title = `${byId("about").firstChild.textContent} – Knowledge graph`;
  cardsShown = paged(byId("cards"), byId("more-facts"), items,
    item => Array.isArray(item) ? card(item) : item, CARDS, cards);
  byId("facts").scrollTop = scroll;
}

function refresh(remembered) {
  view = viewOf(placeNow());
  byId("least-value").value = Number(byId("least").value).toFixed(2);
  listEntities();
  listFacts(remembered);
  drawView();
}

// Back returns to the same tab and the same card.
function remember() {
  const state = {scroll: byId("facts").scrollTop, cards: cardsShown(), tab: document.body.dataset.tab};
  history.replaceState(state, "");
}

function arrive() {
  const {pair, ...place} = placeNow(), remembered = history.state ?? {};
  if (byId("search").value.trim() !== (place.q ?? "")) byId("search").value = place.q ?? "";
  if (remembered.tab) showTab(remembered.tab);
  if (view && address(place) === address(view.place)) {
    listFacts(remembered);
    return choosePair(pair);
  }
  const focused = document.activeElement, pane = focused?.closest("#entities, #graph, #facts");
  plenty = 1;
  byId("type").value = "";
  refresh(remembered);
  if (!pane || focused.isConnected) return;
  const next = pane.id === "graph" ? pane.querySelector(".node") : byId("facts");
  next?.focus({preventScroll: true});
}

// At most once a frame, however fast the events come.
function paced(work) {
  let waiting = 0;
  return () => waiting ||= requestAnimationFrame(() => {
    waiting = 0;
    work();
  });
}

function ask() {
  const q = byId("search").value.trim(), earlier = placeNow().q;
  if (q === (earlier ?? "")) return;
  if (!earlier) remember();
  // The letters of one search are one step back.
  history[earlier ? "replaceState" : "pushState"](null, "", address(q ? {q} : {}));
  if (q) showTab("facts");
  arrive();
}

const [lowest = 0, highest = 1] = d3.extent(facts, fact => fact.confidence);
const start = Math.floor(lowest * 20) / 20;
Object.assign(byId("least"), {min: start, max: Math.max(start + 0.05, Math.ceil(highest * 20) / 20)});
byId("least").value = start;
const present = new Set(entities.map(entity => entity.family));
const families = Object.entries(FAMILIES).filter(([family]) => present.has(family));
byId("type").append(new Option("all types", ""),
  ...families.map(([family, name]) => new Option(name, family)));
byId("legend").prepend(...families.map(([family, name]) => element("li", {}, dot(family), name)));

byId("search").oninput = paced(ask);
byId("search").onkeydown = ({key}) => {
  if (key !== "Enter") return;
  ask();
  // It opens the entity, if it is clear which one is meant.
  const [first, second] = view.chips;
  if (first && (!second || view.found.named.filter(view.found.called).length === 1)) first.click();
};
byId("least").oninput = byId("plain").oninput = paced(refresh);
byId("type").oninput = listEntities;
byId("order").oninput = () => listFacts();
byId("further").onclick = () => {
  plenty *= 1.6;
  drawView();
};
byId("fewer").onclick = () => {
  plenty = Math.min(plenty, drawing.nodes.length / roomFor(view.centre)) / 1.6;
  drawView();
};
for (const [tab, selector] of [["graph", ".node"], ["facts", "#facts"]]) {
  byId(`to-${tab}`).onclick = () => {
    showTab(tab);
    document.querySelector(selector)?.focus();
  };
}
byId("tabs").onclick = ({target}) => target.value && showTab(target.value);
addEventListener("click", ({target}) => {
  const link = target.closest("a");
  if (!link) return;
  remember();
  showTab(link.matches(".node, #home") ? "graph" : "facts");
});
addEventListener("hashchange", arrive);
showTab("graph");
arrive();
let size = frame().join();
new ResizeObserver(paced(() => {
  if (size !== (size = frame().join())) drawView();
})).observe(byId("canvas"));
