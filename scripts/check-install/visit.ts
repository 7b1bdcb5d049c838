import assert from 'node:assert/strict';
import { chromium } from 'playwright';
import sharp from 'sharp';
import { ensureChromium, SOFTWARE_FLAGS } from '../chromium';

export interface Expectation {
  /** Sent as the page's Content-Security-Policy. */
  policy?: string;
  /** True when levels must have been built in a worker. */
  builds?: boolean;
  /** Requests for these are answered with a 404. */
  missing?: RegExp;
  /** The one error that the page may log. */
  error?: RegExp;
}

const LIMIT_MS = 180_000;

/** Opens a page, and throws unless it draws something, logs no other error and asks no other origin. */
export async function visit(url: string, { policy, builds = false, missing, error }: Expectation = {}): Promise<void> {
  const browser = await chromium.launch({ executablePath: ensureChromium(), args: SOFTWARE_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
    const faults: string[] = [];
    let isWaiting = builds || error !== undefined;
    const note = (text: string): void => {
      if (error?.test(text)) isWaiting = false;
      else if (!/Failed to load resource/.test(text)) faults.push(text);
    };
    page.on('console', (message) => message.type() === 'error' && note(message.text()));
    page.on('pageerror', ({ message }) => note(message));
    // A worker is ended once it has been idle for a while.
    page.on('worker', (worker) => worker.on('close', () => (isWaiting &&= !builds)));
    await page.route(/^http/, async (route) => {
      const request = route.request();
      if (new URL(request.url()).origin !== new URL(url).origin)
        return route.abort().then(() => void faults.push(request.url()));
      if (missing?.test(request.url())) return route.fulfill({ status: 404 });
      if (!policy) return route.continue();
      const response = await route.fetch();
      return route.fulfill({ response, headers: { ...response.headers(), 'content-security-policy': policy } });
    });
    await page.goto(url, { timeout: LIMIT_MS });

    const isDrawn = async (): Promise<boolean> => {
      const { channels } = await sharp(await page.locator('canvas').first().screenshot({ timeout: LIMIT_MS })).stats();
      return channels.some(({ stdev }) => stdev > 2);
    };
    const deadline = Date.now() + LIMIT_MS;
    while (faults.length === 0 && (isWaiting || !(await isDrawn()))) {
      assert(Date.now() < deadline, `${url} ${isWaiting ? 'neither built levels nor said why' : 'drew nothing'}`);
      await page.waitForTimeout(500);
    }
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}
