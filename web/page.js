// What the program asks of the page. `src/page.rs` declares these functions.

export const find = selector => document.querySelector(selector);

export const canvas = () => find('canvas');

export function coveredHeight() {
  const buttons = find('nav').getBoundingClientRect();
  return Math.max(0, canvas().getBoundingClientRect().bottom - buttons.top);
}

let hasFailed = false;

// The first title comes with the first frame.
export function setTitle(title) {
  document.title = title;
  find('#poster').hidden = !hasFailed;
}

export function tell(message) {
  find('#message span').textContent = message;
  find('#message').hidden = false;
}

export function fail(message) {
  hasFailed = true;
  find('#state').textContent = message.split('\n').slice(0, 2).join(' ');
  find('#poster').hidden = false;
}

export function toggleFullscreen() {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  change?.catch(() => tell('The browser did not allow fullscreen.'));
}

export function copy(text) {
  navigator.clipboard.writeText(text).catch(() => tell('The browser did not allow copying.'));
}

export function share(fragment) {
  history.replaceState(null, '', `#${fragment}`);
  navigator.clipboard.writeText(location.href).then(
    () => tell('The link to this world has been copied.'),
    () => tell('The address of this page is now the link to this world.'),
  );
}

export function askForPaste() {
  navigator.clipboard.readText().then(
    text => dispatchEvent(new CustomEvent('pasted', { detail: text })),
    () => tell('The browser did not allow reading the clipboard: paste with its own keys.'),
  );
}

export const askForFile = () => find('input').click();

export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A browser that blocks storage throws at the very mention of it.
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

export const load = key => storage()?.getItem(key);
export const store = (key, text) => storage().setItem(key, text);
export const remove = key => storage()?.removeItem(key);
export const keys = () => Object.keys(storage() ?? {});

export const pause = () => new Promise(resolve => setTimeout(resolve, 1));

export const adapterInfo = (device, field) => device.adapterInfo?.[field] ?? '';
