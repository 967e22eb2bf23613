import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

const SCREENS = { laptop: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };

async function faultsOf(page: Page): Promise<string[]> {
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ["violations"] })`);
  const faults = violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${id}: ${html}`));
  const spills = await page.evaluate<boolean>("document.documentElement.scrollWidth > innerWidth");
  return spills ? [...faults, "The page scrolls sideways."] : faults;
}

/** Runs axe on the page as it stands, at laptop and phone width, in light and dark. */
export async function expectAccessible(page: Page): Promise<void> {
  const before = page.viewportSize()!;
  await page.evaluate(axe.source);
  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      // A colour that is still fading would be measured halfway.
      await page.evaluate(
        "for (const each of document.getAnimations()) each instanceof CSSTransition && each.finish()",
      );
      expect(await faultsOf(page), `${page.url()} on a ${screen}, ${colorScheme}`).toEqual([]);
    }
  }
  await page.emulateMedia({ colorScheme: null });
  await page.setViewportSize(before);
}
