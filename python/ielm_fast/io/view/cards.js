// A fact as a card: what it says, its sentence, and where that stands.

const mark = (role, ...children) => element("mark", {className: `ielm-${role}`}, ...children);

function highlighted({sentence, subjectSpans, relationSpans, objectSpans}) {
  const letters = [...sentence.text], roles = letters.map(() => null), parts = [];
  const slots = {relation: relationSpans, object: objectSpans, subject: subjectSpans};
  for (const [role, spans] of Object.entries(slots)) {
    for (let at = 0; at < spans?.length; at += 2) {
      roles.fill(role, Math.max(0, spans[at]), Math.max(0, spans[at + 1]));
    }
  }
  for (let start = 0, end = 1; end <= letters.length; end++) {
    if (roles[end] === roles[start]) continue;
    const text = letters.slice(start, end).join("");
    parts.push(roles[start] ? mark(roles[start], text) : text);
    start = end;
  }
  return parts;
}

// A document's title and file. Its id is left out where it says no more than those.
function namesOfDocument({title, source, id}) {
  const names = source && id.startsWith(source) ? [title, id] : [title, source, id];
  return [...new Set(names.filter(Boolean))];
}

function cited(sentence, text, confidence) {
  const [name, ...others] = namesOfDocument(sentence.document);
  const notes = [
    confidence !== undefined && element("span", {title: "confidence"}, confidence.toFixed(2)),
    documentLink(sentence.document, isolated(name ?? "document")), ...others.map(isolated),
    sentence.page !== null && `page\u00a0${sentence.page}`, `sentence\u00a0${sentence.index}`,
  ];
  return [element("p", {}, text), element("small", {}, between("\u00a0· ", notes))];
}

// They are made on opening, since a fact may have thousands.
function otherSources(repeats, merged) {
  const items = [...repeats, ...merged.map(number => sentences[number])];
  const make = item => element("div", {}, item.sentence
    ? cited(item.sentence, highlighted(item), item.confidence) : cited(item, item.text));
  const list = element("section"), more = element("button", {className: "more"}, "Show more");
  const summary = element("summary", {}, counted(items.length, "more source"));
  return element("details", {ontoggle: () => paged(list, more, items, make, 20)}, summary, list, more);
}

// The facts all say the same, and the first is shown.
function card([fact, ...repeats]) {
  const {subject, object, time, qualifiers} = fact, merged = fact.others ?? [];
  const timeShown = [subject.label, object.label, ...qualifiers].some(text => text.includes(time));
  const details = time && !timeShown ? [...qualifiers, time] : qualifiers;
  const slots = [
    mark("subject", entityLink(subject, subject.label)),
    Object.assign(mark("relation", fact.relation), {title: fact.code ?? ""}),
    mark("object", entityLink(object, object.label)),
    ...details.map(text => mark("qualifier", text)),
  ];
  const badges = caveatsOf(fact).map(caveat =>
    element("b", {className: `ielm-caveat ${caveat === "negated" ? "" : "hedged"}`}, caveat));
  return element("article", {className: "ielm-card"},
    element("div", {}, between(" ", [...slots.map(isolated), ...badges])),
    cited(fact.sentence, highlighted(fact), fact.confidence),
    repeats.length + merged.length > 0 && otherSources(repeats, merged));
}
