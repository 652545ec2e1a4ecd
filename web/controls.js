// The program draws its controls on the canvas. Each has an unseen element over it, for a screen
// reader and the Tab key; that of a text field also brings up a phone's keyboard, and does the editing.

const layer = document.querySelector('#controls');
const canvas = document.querySelector('canvas');
const elements = new Map();

let use = () => {};
let focusedKey = null, wantsFocus = false;

// `listener` is given a control's id, what was done with it, and its text.
export function onUse(listener) {
  use = listener;
}

const SLIDER_KEYS = { ArrowRight: 'more', ArrowUp: 'more', ArrowLeft: 'less', ArrowDown: 'less' };

function create({ id, kind }) {
  const element = document.createElement({ button: 'button', field: 'input', slider: 'div', text: 'p' }[kind]);
  if (kind === 'slider') Object.assign(element, { role: 'slider', tabIndex: 0 });
  if (kind === 'field') Object.assign(element, { autocapitalize: 'off', autocomplete: 'off', spellcheck: false, enterKeyHint: 'go', placeholder: ' ' });
  element.onfocus = () => use(id, 'focus', '');
  element.onclick = () => kind === 'button' && use(id, 'click', '');
  element.oninput = () => use(id, 'text', element.value);
  element.onblur = ({ relatedTarget }) => kind !== 'field' && !layer.contains(relatedTarget) && use(id, 'escape', '');
  element.onkeydown = event => {
    if (kind === 'field') {
      if (['Enter', 'Escape'].includes(event.key) && !event.isComposing) use(id, event.key.toLowerCase(), '');
    } else if (kind === 'slider' && event.key in SLIDER_KEYS) {
      use(id, SLIDER_KEYS[event.key], '');
    } else if (!['Tab', 'Shift', 'Enter', ' '].includes(event.key)) {
      // Every other key is the world's.
      canvas.focus();
      if (!canvas.dispatchEvent(new KeyboardEvent('keydown', event))) event.preventDefault();
    }
  };
  return element;
}

function update(element, { kind, name, value, isOn, area }) {
  const [left, top, width, height] = area.map(pixels => `${pixels / devicePixelRatio}px`);
  Object.assign(element.style, { left, top, width, height });
  if (kind === 'text') {
    if (element.textContent !== value) element.textContent = value;
    return;
  }
  Object.assign(element, { ariaLabel: name, ariaPressed: isOn });
  if (kind === 'slider') element.ariaValueText = value;
  if (kind === 'field' && document.activeElement !== element) element.value = value;
}

export function showControls(json) {
  // Another tab's control may have the same id, and be of another kind.
  const controls = JSON.parse(json).map(control => ({ ...control, key: `${control.kind} ${control.id}` }));
  const keys = new Set(controls.map(control => control.key));
  const hadFocus = layer.contains(document.activeElement);
  for (const [key, element] of elements) {
    if (keys.has(key)) continue;
    element.onblur = null;
    element.remove();
    elements.delete(key);
  }
  let previous = null;
  for (const control of controls) {
    if (!elements.has(control.key)) elements.set(control.key, create(control));
    const element = elements.get(control.key);
    // Moving an element would take the focus from it.
    if (element !== (previous ? previous.nextSibling : layer.firstChild) && element !== document.activeElement) {
      previous ? previous.after(element) : layer.prepend(element);
    }
    update(previous = element, control);
  }

  const focused = controls.find(control => control.hasFocus)?.key ?? null;
  if (focused && focused !== focusedKey) {
    elements.get(focused).focus();
  } else if (hadFocus && !focused && (focusedKey || !layer.contains(document.activeElement))) {
    canvas.focus();
  }
  focusedKey = focused;
  if (wantsFocus && layer.querySelector('button')) {
    wantsFocus = false;
    layer.querySelector('button').focus();
  }

  const message = controls.filter(({ isNews, kind }) => isNews && kind === 'text').map(it => it.value).join(' ');
  const status = document.querySelector('#message');
  if (status.textContent !== message) status.textContent = message;
}

// The button or the field under a point, if any.
export function controlAt(x, y) {
  const isUnder = ({ left, right, top, bottom }) => x >= left && x < right && y >= top && y < bottom;
  return [...layer.querySelectorAll('button, input')].find(element => isUnder(element.getBoundingClientRect()));
}

// The controls fade away over a running world. Tab brings them back.
addEventListener('keydown', event => {
  if (event.key !== 'Tab' || event.shiftKey || event.target !== canvas || layer.querySelector('button')) return;
  event.preventDefault();
  wantsFocus = true;
  use('', 'escape', '');
}, true);
