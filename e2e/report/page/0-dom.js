'use strict';

const byId = (id) => document.getElementById(id);

// Children that are strings become text nodes, so nothing from a scenario or a BMC is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const plural = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

// update replaces a node's children only if they differ, and keeps the focus on the button with the same value.
// So a live page does not take the keyboard, or a selection of text, from its reader.
function update(parent, children) {
  if (children.length === parent.children.length && children.every((child, i) => child.isEqualNode(parent.children[i]))) return;
  const focused = parent.contains(document.activeElement) && document.activeElement.value;
  parent.replaceChildren(...children);
  if (focused) [...parent.querySelectorAll('button')].find((button) => button.value === focused)?.focus({preventScroll: true});
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function duration(seconds) {
  if (!seconds) return '';
  if (seconds < 1) return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
  return seconds < 600 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}
