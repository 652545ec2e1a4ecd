// Starts the program, and passes it what winit does not hear of.

import { controlAt, onUse } from './controls.js';
import { canvas, expectCopy, expectPaste, fail, find, findLocks, tell, timeFrames } from './page.js';

const NO_WEBGPU = 'This browser offers no WebGPU here, so this is only a picture of it. Chrome and Edge have '
  + 'WebGPU from version 113 (121 on Android), Safari from 26, and Firefox from 141 on Windows. On Linux it may '
  + 'need switching on, and the page must come over HTTPS.';

const LARGEST_FILE = 512 << 20;

let program;

async function open(file) {
  if (file?.size > LARGEST_FILE) {
    tell(`${file.name} is larger than the ${LARGEST_FILE >> 20} MiB that the page can open.`);
  } else if (file) {
    await file.arrayBuffer().then(
      bytes => program.openFile(file.name, new Uint8Array(bytes)),
      () => tell(`${file.name} could not be read. If it is a folder, open a file in it.`),
    );
  }
}

function connectControls() {
  document.body.classList.toggle('demo', location.hash.slice(1).split('&').includes('demo'));
  onUse(program.useControl);
  addEventListener('told', event => program.tell(event.detail));
  addEventListener('shown', () => matchMedia('(pointer: coarse)').matches && program.noteTouch(), { once: true });
  let press = {};
  addEventListener('pointerdown', event => press = event, true);
  addEventListener('pointerup', ({ clientX, clientY }) => {
    if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < 8) prepareFor(controlAt(clientX, clientY));
  }, true);
  find('#controls').addEventListener('click', ({ target, isTrusted }) => isTrusted && prepareFor(target));
}

// The program hears of a tap a frame later, and Safari allows these only during the tap itself.
function prepareFor(control) {
  const name = control?.ariaLabel ?? '';
  if (control?.matches('input')) {
    control.focus();
  } else if (/^(copy|cut)/i.test(name)) {
    expectCopy();
  } else if (/^paste|clipboard$/i.test(name)) {
    expectPaste();
  }
}

function connectFiles() {
  find('input[type=file]').onchange = ({ target }) => open(target.files[0]).then(() => target.value = '');
  addEventListener('dragover', event => event.preventDefault());
  addEventListener('drop', event => {
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
  addEventListener('paste', ({ clipboardData, target }) => {
    if (target.matches?.('#controls input')) return;
    const [file] = clipboardData.files;
    file ? open(file) : program.paste(clipboardData.getData('text') || undefined);
  });
  addEventListener('pasted', event => program.paste(event.detail || undefined));
  addEventListener('copied', event => program.copied(event.detail));
  addEventListener('keydown', event => {
    if (event.target.matches?.('#controls input')) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const isDemo = document.body.classList.contains('demo');
    if (event.code === 'KeyC' && (isCommand || isDemo) || event.code === 'KeyX' && isCommand) {
      expectCopy();
    } else if (event.code === 'KeyV' && !isCommand && !isDemo) {
      expectPaste();
    }
    // winit would swallow these keys, and they are the browser's.
    if (['F5', 'F6', 'F12', 'Tab'].includes(event.code) || isCommand && ['KeyV', 'KeyL', 'KeyR'].includes(event.code)) {
      event.stopPropagation();
    }
  }, true);
}

// A browser takes the lock away whenever the tab is hidden.
function keepAwakeForTheDemo() {
  const ask = () => document.hidden || navigator.wakeLock?.request().catch(console.info);
  if (document.body.classList.contains('demo')) {
    ask();
    document.addEventListener('visibilitychange', ask);
  }
}

// Another mode or world starts afresh, which also frees all of the GPU's memory.
addEventListener('hashchange', () => location.reload());

addEventListener('resize', timeFrames);
timeFrames();

try {
  if (!await navigator.gpu?.requestAdapter()) {
    fail(NO_WEBGPU);
  } else {
    try {
      program = await import('./lifesoup.js');
      await program.default();
    } catch (error) {
      throw new Error(`its program did not arrive whole. Check the connection, and reload the page. (${error.message})`);
    }
    connectControls();
    connectFiles();
    await findLocks();
    const [width, height] = [canvas().clientWidth, canvas().clientHeight].map(side => side * devicePixelRatio);
    await program.start(location.hash, width, height, matchMedia('(prefers-reduced-motion: reduce)').matches);
    // Without these it works all the same.
    navigator.serviceWorker?.register('offline.js').catch(console.info);
    keepAwakeForTheDemo();
  }
} catch (error) {
  fail(`lifesoup could not start: ${error.message}`);
}
