"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
// A list grows by this many at a time, which keeps a huge report quick.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Children that are strings become text nodes, never markup.
function html(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS(byId("collisions").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The filters live in the address, so a link, a reload and Back all restore them.
const address = (filters) => `#${new URLSearchParams(Object.entries(filters).filter(([, value]) => value))}`;
const link = (filters, className, ...children) => Object.assign(html("a", className, ...children), { href: address(filters) });

// Messages put names between backticks.
const prose = (text) => text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? html("code", "", part) : part));

function on(event, node, action) {
  node.addEventListener(event, action);
  return node;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

function showInPages(list, items, render, from = 0) {
  if (from === 0) list.replaceChildren();
  list.append(...items.slice(from, from + PAGE).map(render));
  const left = items.length - from - PAGE;
  if (left <= 0) return;
  const more = html("button", "more", `Show more (${number(left)} left)`);
  list.append(on("click", more, () => {
    more.remove();
    showInPages(list, items, render, from + PAGE);
  }));
}

