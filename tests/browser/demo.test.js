import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, openSite, sees } from "./site.js";

test("the demo has both games running and finished, and each kind of page fits a phone", async (t) => {
  const site = await openSite(t, ["--demo"]);
  for (const role of [null, "Demo Organizer", "Ana"]) {
    const page = await site.visitor(PHONE);
    await page.goto("/");
    for (const game of ["LandFight!", "Take The Land"]) {
      assert.deepEqual((await page.locator(".tiles li", { hasText: game }).locator(".tag").allTextContents()).sort(), ["finished", "running"]);
    }
    if (role) await page.getByRole("button", { name: role }).click();
    if (role === "Ana") await page.locator(".rows", { hasText: "Winter Open" }).waitFor();
    const [queue, visits] = [["/"], new Map()];
    for (const path of queue) {
      assert.equal((await page.goto(path)).status(), 200, path);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${path} scrolls sideways`);
      for (const link of await page.$$eval("a[href]", (links) => links.map((link) => link.pathname))) {
        const kind = link.replace(/[0-9a-f-]{36,}|\d+/g, "*");
        if (link.startsWith("/api") || queue.includes(link) || visits.get(kind) >= (kind === "/tournaments/*" ? 4 : 2)) continue;
        visits.set(kind, (visits.get(kind) ?? 0) + 1);
        queue.push(link);
      }
    }
    await page.goto("/api/docs/");
    await sees(page, "Record an action");
  }
});
