// The page's main tests in Firefox, on Mesa's software Vulkan. `scripts/test-platforms` runs these.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { complaintsAbout, eventually, native, serve } = require('./browser.js');

const downloads = fs.mkdtempSync(path.join(os.tmpdir(), 'lifesoup-'));
let browser, home, isDown = false;

before(async () => {
  const { launch } = await import(require.resolve('puppeteer-core'));
  home = await serve(() => isDown);
  browser = await launch({
    browser: 'firefox',
    headless: false,
    executablePath: execFileSync('which', ['firefox-esr'], { encoding: 'utf8' }).trim(),
    defaultViewport: { width: 480, height: 360 },
    extraPrefsFirefox: {
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      'browser.download.dir': downloads,
      'browser.download.folderList': 2,
      'browser.download.alwaysOpenPanel': false,
    },
  });
});

after(() => browser.close().finally(() => fs.rmSync(downloads, { recursive: true })));

async function open(fragment, use) {
  const page = await browser.newPage(), faults = [];
  page.on('console', message => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', error => faults.push(error.message));
  page.awaitTitle = ending => eventually(async () => `'${ending}', but '${await page.title()}'`, async () => {
    assert.deepEqual(faults, []);
    assert.equal(await page.$eval('#state', it => it.textContent).catch(() => 'Loading…'), 'Loading…');
    return (await page.title().catch(() => '')).endsWith(ending);
  });
  page.use = async name => {
    const control = await page.waitForSelector(`[aria-label="${name}"]`, { timeout: 120_000 });
    await control.evaluate(element => element.click());
  };
  try {
    await page.goto(home + fragment);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

async function digestOn(page) {
  await page.keyboard.down('Control');
  await page.keyboard.press('s');
  await page.keyboard.up('Control');
  const files = () => fs.readdirSync(downloads).map(name => path.join(downloads, name));
  await eventually(() => 'a download', () => files().length === 1 && fs.statSync(files()[0]).size > 0);
  const { digest } = native(files()[0], '-g', '0');
  fs.rmSync(files()[0]);
  return digest;
}

test("every shader passes the browser's compiler", () => open('#pattern=block&paused', async page => {
  const folder = process.env.LIFESOUP_SHADER_FOLDER;
  const shaders = fs.readdirSync(folder).map(name => fs.readFileSync(path.join(folder, name), 'utf8'));
  assert(shaders.length > 150, `only ${shaders.length} shaders`);
  assert.deepEqual(await page.evaluate(complaintsAbout, shaders), []);
}));

for (const fragment of ['', '#size=256&seed=1&depth']) {
  test(`'${fragment}' shows a picture that moves`, () => open(fragment, async page => {
    await page.awaitTitle(fragment ? 'a second' : 'on tour');
    const look = async () => Buffer.from(await page.screenshot({ clip: { x: 140, y: 80, width: 200, height: 140 } }));
    await eventually(() => 'a picture', async () => (await look()).length > 5000);
    const first = await look();
    await eventually(() => 'another picture', async () => !first.equals(await look()));
  }));
}

for (const settings of ['size=1000x777', 'size=200x150&edges=infinite', 'size=600x400&weather', 'size=300x201&edges=dead&rule=345/2/4', 'size=300x201&rule=Bosco']) {
  test(`${settings} gives the native digest`, () => open(`#${settings}&seed=1&generation=100&paused`, async page => {
    const expected = native(...settings.split('&').map(setting => `--${setting}`), '--seed', '1', '-g', '100');
    await page.awaitTitle(`paused at generation 100, population ${expected.population}`);
    assert.equal(await digestOn(page), expected.digest);
  }));
}

test('a drawing outlasts a reload with no connection, and is counted', () => open('#pattern=block&zoom=10&paused', async page => {
  await page.awaitTitle('population 4');
  await page.mouse.move(105, 102);
  await page.mouse.down({ button: 'right' });
  await page.mouse.move(125, 102);
  await page.mouse.up({ button: 'right' });
  await page.awaitTitle('population 7');
  await eventually(() => 'a journal', () => page.evaluate(() => localStorage.length > 0));
  await page.evaluate(async () => void await navigator.serviceWorker.ready);
  isDown = true;
  try {
    await page.reload();
    await page.use('Open it');
    await page.awaitTitle('population 7');
    await page.use('Count the objects');
    await page.waitForSelector('[aria-label="Fly to the blinker"]', { timeout: 120_000 });
  } finally {
    isDown = false;
  }
}));

test('the demo comes to its card', () => open('#demo&seconds=2', page => page.awaitTitle('demo - the card')));
