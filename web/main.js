// Starts the program, and passes it what winit does not hear of.

import load, * as program from './lifesoup.js';
import { canvas, expectCopy, fail, find, findLocks, tell, timeFrames, toggleFullscreen } from './page.js';

const NO_WEBGPU = 'This browser offers no WebGPU here, so this is only a picture of it. Chrome and Edge have '
  + 'WebGPU from version 113 (121 on Android), Safari from 26, and Firefox from 141 on Windows. On Linux it may '
  + 'need switching on, and the page must come over HTTPS.';

const LARGEST_FILE = 512 << 20;

async function open(file) {
  if (file?.size > LARGEST_FILE) {
    tell(`${file.name} is larger than the ${LARGEST_FILE >> 20} MiB that the page can open.`);
  } else if (file) {
    program.openFile(file.name, new Uint8Array(await file.arrayBuffer()));
  }
}

function connectButtons() {
  const settings = location.hash.slice(1).split('&');
  const mode = ['sandbox', 'demo', 'duel'].find(name => settings.includes(name)) ?? 'soup';
  document.body.className = mode;
  find(`#${mode}`).ariaCurrent = 'page';
  find('#tools').hidden = mode === 'demo';
  find('#link').hidden = mode === 'demo' || mode === 'duel';
  find('#fullscreen').hidden = !document.fullscreenEnabled;
  find('nav').hidden = false;
  for (const [selector, action] of Object.entries({
    '#tools': program.togglePanel,
    '#link': program.copyLink,
    '#fullscreen': toggleFullscreen,
    '#message button': () => find('#message').hidden = true,
  })) {
    find(selector).onclick = () => {
      action();
      canvas().focus();
    };
  }
  let timer;
  const wake = () => {
    document.documentElement.classList.remove('idle');
    clearTimeout(timer);
    timer = setTimeout(() => document.documentElement.classList.add('idle'), 2500);
  };
  ['pointermove', 'pointerdown'].forEach(type => addEventListener(type, wake, true));
}

function connectFiles() {
  find('input').onchange = ({ target }) => open(target.files[0]).then(() => target.value = '');
  addEventListener('dragover', event => event.preventDefault());
  addEventListener('drop', event => {
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
  addEventListener('paste', ({ clipboardData }) => {
    const [file] = clipboardData.files;
    file ? open(file) : program.paste(clipboardData.getData('text') || undefined);
  });
  addEventListener('pasted', event => program.paste(event.detail || undefined));
  addEventListener('copied', event => program.copied(event.detail));
  addEventListener('keydown', event => {
    const isCommand = event.ctrlKey || event.metaKey;
    const isDemo = document.body.className === 'demo';
    if (event.code === 'KeyC' && (isCommand || isDemo) || event.code === 'KeyX' && isCommand) {
      expectCopy();
    }
    // winit would swallow these keys, and they are the browser's.
    if (['F5', 'F12'].includes(event.code) || isCommand && ['KeyV', 'KeyL', 'KeyR'].includes(event.code)) {
      event.stopPropagation();
    }
  }, true);
}

// Another mode or world starts afresh, which also frees all of the GPU's memory.
addEventListener('hashchange', () => location.reload());

addEventListener('resize', timeFrames);
timeFrames();

try {
  if (!await navigator.gpu?.requestAdapter()) {
    fail(NO_WEBGPU);
  } else {
    await load();
    connectButtons();
    connectFiles();
    await findLocks();
    const [width, height] = [canvas().clientWidth, canvas().clientHeight].map(side => side * devicePixelRatio);
    await program.start(location.hash, width, height, matchMedia('(prefers-reduced-motion: reduce)').matches);
  }
} catch (error) {
  fail(`lifesoup could not start: ${error.message}`);
}
