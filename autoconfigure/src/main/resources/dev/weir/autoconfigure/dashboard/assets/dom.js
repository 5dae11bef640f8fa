// All of the page is built here, from nodes and never from markup, so whatever a task or an exception is called stays text.

/** An element such as el('span.note', {title}, 'text'). Children that are null or false are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (value !== false && value != null) node.setAttribute(name, value);
    }
  }
  node.append(...present(children));
  return node;
}

/** Gives the parent these children, touching only what differs, so that selection, focus and open details survive. */
export function show(parent, ...children) {
  const wanted = present(children);
  const existing = [...parent.childNodes];
  existing.slice(wanted.length).forEach(node => node.remove());
  wanted.forEach((child, i) => {
    const node = child instanceof Node ? child : new Text(child);
    if (existing[i]) update(existing[i], node);
    else parent.append(node);
  });
}

export const byId = id => document.getElementById(id);

function update(node, wanted) {
  if (node.nodeName !== wanted.nodeName) {
    node.replaceWith(wanted);
  } else if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
  } else {
    for (const name of node.getAttributeNames()) {
      if (name !== 'open' && !wanted.hasAttribute(name)) node.removeAttribute(name);
    }
    for (const {name, value} of wanted.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    show(node, ...wanted.childNodes);
  }
}

const present = children => children.flat(Infinity).filter(child => child != null && child !== false);
