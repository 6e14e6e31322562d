// Updates a DOM subtree to match a newly rendered one. Nodes are changed in place, not replaced,
// so focus, IME composition, selection, scroll position and drags continue.
import { isEdited } from "./fields.js";

const CLIENT_ATTRIBUTES = new Set(["open", "style", "aria-disabled", "aria-busy", "data-filtered"]);

export function patchChildren(current, next) {
  const unmatched = [...current.childNodes];
  const pairs = [...next.childNodes].map((node) => [takeMatch(unmatched, node), node]);
  for (const node of unmatched) removeUnlessEdited(node);
  let cursor = current.firstChild;
  for (const [match, node] of pairs) {
    while (cursor?.nodeType === Node.ELEMENT_NODE && unmatched.includes(cursor)) cursor = cursor.nextSibling;
    if (match && canStay(match, cursor)) cursor = match.nextSibling;
    else current.insertBefore(match ?? node, cursor);
    if (match) patchNode(match, node);
  }
}

// Elements match by id. Those without one match in order, by tag, name and class.
function getKey(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("id") ?? node.getAttribute("name") ?? node.getAttribute("class")}`;
}

function takeMatch(candidates, node) {
  const key = getKey(node);
  const index = candidates.findIndex((candidate) => getKey(candidate) === key);
  return index < 0 ? null : candidates.splice(index, 1)[0];
}

// Moving an element resets its state, so the nodes between `cursor` and `match` move instead if
// they are only text or if `match` has the focus.
function canStay(match, cursor) {
  for (let node = cursor; node; node = node.nextSibling) {
    if (node === match) return true;
    if (node.nodeType === Node.ELEMENT_NODE && !match.contains(document.activeElement)) return false;
  }
  return false;
}

function removeUnlessEdited(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.remove();
  if (node.matches(".form-error")) return;
  const textarea = [node, ...node.querySelectorAll("textarea")].find((field) => field.matches("textarea") && isEdited(field));
  if (textarea) textarea.form?.toggleAttribute("data-outdated", true);
  else node.remove();
}

function patchNode(current, next) {
  if (current.nodeType !== Node.ELEMENT_NODE) {
    if (current.data !== next.data) current.data = next.data;
  } else if (current.matches("[data-seen]") && [...current.form.elements].some(isEdited)) {
    current.dataset.latest = next.value;
    if (current.value !== next.value) current.form.toggleAttribute("data-outdated", true);
  } else if (!isProtected(current) && !current.isEqualNode(next)) {
    patchAttributes(current, next);
    patchChildren(current, next);
  }
}

function isProtected(element) {
  if (element.matches("[data-static], script")) return true;
  return element.matches("textarea, select") && (element === document.activeElement || isEdited(element));
}

function patchAttributes(current, next) {
  for (const name of new Set([...current.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (CLIENT_ATTRIBUTES.has(name) || value === current.getAttribute(name)) continue;
    if (value === null) current.removeAttribute(name);
    else current.setAttribute(name, value);
  }
}
