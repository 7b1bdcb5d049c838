// These run in Node, for the browser's tests.
import type { Route } from 'playwright';
import type { BrowserCommandContext } from 'vitest/node';

declare module 'vitest/browser' {
  interface BrowserCommands {
    /** Keeps back the answers to requests for these modules, named by their paths under src/. */
    holdScripts(paths: string[]): Promise<void>;
    /** Ends those requests and later ones: with the script, or as a broken network does. */
    releaseScripts(outcome: 'arrive' | 'fail'): Promise<void>;
    /** The page outlives a test file, so call this when it ends. */
    forgetScripts(): Promise<void>;
  }
}

let release: (outcome: string) => void;
let forget: () => Promise<void>;

export const scriptCommands = {
  async holdScripts({ page }: BrowserCommandContext, paths: string[]): Promise<void> {
    const outcome = new Promise((resolve) => (release = resolve));
    const isHeld = ({ pathname }: URL): boolean => paths.some((path) => pathname.endsWith(`/src/${path}.ts`));
    const answer = async (route: Route): Promise<void> =>
      (await outcome) === 'fail' ? route.abort() : route.continue();
    forget = () => page.unroute(isHeld, answer);
    await page.route(isHeld, answer);
  },
  releaseScripts: (_context: unknown, outcome: string): void => release(outcome),
  forgetScripts: (): Promise<void> => forget(),
};
