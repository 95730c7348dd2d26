// Makes elements and addresses. A document's text only ever becomes a text node.

const byId = id => document.getElementById(id);

// Without the marks that would turn the text after them around.
const readable = text => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(2).filter(child => child || child === 0)
    .map(child => typeof child === "string" ? readable(child) : child));
  return made;
}

const isolated = text => element("bdi", {}, text);
const dot = family => element("i", {className: `dot ${family}`});
const between = (separator, parts) =>
  parts.filter(Boolean).flatMap((part, place) => place ? [separator, part] : [part]);

const NUMBERS = new Intl.NumberFormat("en");
const counted = (number, one, many = `${one}s`) =>
  `${NUMBERS.format(number)} ${number === 1 ? one : many}`;

// The address says what is shown, so that Back, bookmarks and new tabs work.
const address = place => `#${new URLSearchParams(place)}`;
const entityLink = (entity, ...children) =>
  element("a", {href: address({entity: entity.id})}, ...children);
const documentLink = ({number}, ...children) =>
  element("a", {href: address({document: number})}, ...children);

// Fills a list a part at a time, and gives a function that says how long it is now.
function paged(list, button, items, make, step, first = step) {
  let shown = 0;
  const add = number => {
    list.append(...items.slice(shown, shown += number).map(make));
    button.hidden = shown >= items.length;
  };
  list.replaceChildren();
  add(first);
  button.onclick = () => add(step);
  return () => shown;
}
