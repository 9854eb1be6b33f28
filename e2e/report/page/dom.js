'use strict';

const byId = (id) => document.getElementById(id);

// Children that are strings become text nodes, so nothing from a scenario or a BMC is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const plural = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
