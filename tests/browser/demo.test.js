import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { PHONE, openSite, press, sees } from "./site.js";

const kindOf = (path) => path.replace(/[0-9a-f-]{36,}|\d+/g, "*").replace(/(\/cards\/\*\/).+/, "$1*").replace(/=[^&]*/g, "");

/** The links of each page that has been examined. Most pages are the same for several roles, and are examined once. */
const examined = new Map();

async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const found = [];
  for (const [colorScheme, options] of [["dark", { runOnly: ["color-contrast", "link-in-text-block"] }], ["light", {}]]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((options) => window.axe.run({ resultTypes: ["violations"], ...options }), options);
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    found.push(...serious.map(({ id, nodes }) => `${colorScheme} ${id} ${nodes[0].html.slice(0, 160)}`));
  }
  return found;
}

const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

/** The players' names that any page has shown so far. */
const names = new Set();

/** The demo's names are short, so this puts a long one in the place of each. */
async function lengthenNames(page) {
  for (const name of await page.locator("bdi").allTextContents()) if (/^\p{L}+$/u.test(name)) names.add(name);
  await page.evaluate((names) => {
    const [texts, any] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new RegExp(`(?<!\\p{L})(${names.join("|")})(?!\\p{L})`, "gu")];
    while (names.length && texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(any, "Maximiliana Wolfeschlegelsteinhausen");
  }, [...names]);
}

/** Follows links from the front page, to a few pages of each kind, and returns what is wrong with them. */
async function crawl(page, site) {
  const [queue, visits, faults] = [["/"], new Map(), []];
  page.on("console", (message) => message.type() === "error" && faults.push(`${page.url()}: ${message.text()}`));
  const headers = { cookie: (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ") };
  for (const path of queue) {
    const answer = await fetch(site.loopback + path, { headers });
    const markup = await answer.text();
    if (answer.status !== 200) faults.push(`${path}: ${answer.status}`);
    if (path.startsWith("/api")) continue;
    // The front page has each role's own header examined.
    const unchanging = path + markup.slice(path === "/" ? 0 : markup.indexOf("<main")).replace(/[0-9a-f]{32}\.[0-9a-f]{16}/g, "");
    if (!examined.has(unchanging)) {
      await page.goto(path);
      if (await scrollsSideways(page)) faults.push(`${path}: scrolls sideways`);
      if (!path.includes("?")) faults.push(...(await seriousFindings(page)).map((finding) => `${path}: ${finding}`));
      const within = `${path === "/" ? "" : "main "}a[href]:not([download])`;
      examined.set(unchanging, await page.$$eval(within, (links) => links.map((link) => new URL(link.getAttribute("href"), location.href)).map((url) => url.pathname + url.search)));
      await lengthenNames(page);
      if (await scrollsSideways(page)) faults.push(`${path}: scrolls sideways with long names`);
    }
    const links = examined.get(unchanging);
    for (const link of links) {
      const kind = kindOf(link);
      if (queue.includes(link) || visits.get(kind) >= ({ "/tournaments/*": 4, "/matches/*": 4, "/matches/*/games/*": 2 }[kind] ?? 1)) continue;
      visits.set(kind, (visits.get(kind) ?? 0) + 1);
      queue.push(link);
    }
  }
  assert.ok(visits.size > 30, `only ${visits.size} kinds of page were reached`);
  return faults;
}

/** The roles that the demo offers no button for. */
async function otherRoles(site) {
  const headers = { authorization: `Bearer ${site.token()}` };
  const call = async (path, body) => (await fetch(`${site.loopback}/api/v1${path}`, { method: body ? "POST" : "GET", headers, body })).json();
  const [head, admin, guest] = [await site.account("head", PHONE), await site.account("admin", PHONE), await site.visitor(PHONE)];
  const event = `/tournaments/${(await call("/tournaments?status=running&game=take-the-land")).items[0].id}`;
  assert.ok((await call(`${event}/staff`, '{"username": "head", "role": "head-judge"}')).receipt);
  const postgres = (file) => readFileSync(`${site.data}/demo/postgres/${file}`, "utf8");
  const address = ["-h", postgres("data/postmaster.pid").split("\n")[4], "-p", "5432", "-U", "landledger", "postgres"];
  execFileSync("psql", ["-c", "UPDATE people SET is_admin = true WHERE username = 'admin'", ...address], { env: { ...process.env, PGPASSWORD: postgres("password") } });
  const own = `/tournaments/${(await call("/tournaments", '{"name": "Guests", "visibility": "unlisted"}')).id}`;
  await call(`${own}/roster`, "Gil\nHal");
  await call(`${own}/stages`, '{"stage": 1}');
  await guest.goto(`/guest/${(await call(`${own}/guest-links`, "{}")).items[0].token}`);
  await press(guest, "Continue as Gil");
  return Object.entries({ "head judge": head, administrator: admin, guest });
}

test("the demo has both games running and finished, and each kind of page is sound on a phone for each role", async (t) => {
  const site = await openSite(t, ["--demo"]);
  const faults = [];
  for (const role of [null, "Demo Organizer", "Demo Judge", "Demo Scorekeeper", "Ana"]) {
    const page = await site.visitor(PHONE);
    await page.goto("/");
    for (const game of ["LandFight!", "Take The Land"]) {
      assert.deepEqual((await page.locator(".tiles li", { hasText: game }).locator(".tag").allTextContents()).sort(), ["finished", "running"]);
    }
    if (role) await page.getByRole("button", { name: role }).click();
    if (role) await sees(page, { Ana: "Your match", "Demo Judge": "waiting for a judge" }[role] ?? "Open the desk");
    faults.push(...(await crawl(page, site)).map((fault) => `${role}: ${fault}`));
    if (role) continue;
    await page.goto("/api/docs/");
    await sees(page, "Record an action");
  }
  for (const [role, page] of await otherRoles(site)) faults.push(...(await crawl(page, site)).map((fault) => `${role}: ${fault}`));
  assert.deepEqual(faults, []);

  await t.test("a stranger finds a game by its card, jumps along its chart and lets it play", async () => {
    const page = await site.visitor(PHONE);
    await page.goto("/matches");
    await page.getByText("Date, Land or card").click();
    await page.getByLabel("Card", { exact: true }).fill("gravel pup");
    await press(page, "Search");
    await page.locator(".rows a", { hasText: /online|recorded/ }).first().click();
    await page.locator(".plot").first().click();
    const slider = page.getByRole("slider");
    const [middle, length] = [Number(await slider.inputValue()), Number(await slider.getAttribute("max"))];
    assert.ok(Math.abs(middle - length / 2) < 3, `${middle} of ${length}`);
    await page.locator("#autoplay").click();
    await sees(page, `action ${middle + 2} of`);
    await press(page, "Pause");
    await page.locator("#autoplay", { hasText: "Play" }).waitFor();

    // Taps that are made before the page answers the first all count.
    await page.goto(`${page.url().split("?")[0]}?at=1`);
    let answer;
    const slow = new Promise((resolve) => (answer = resolve));
    await page.route(/at=/, (request) => slow.then(() => request.continue()));
    for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
    await page.getByLabel("Next action").click();
    answer();
    await sees(page, "action 4 of");
  });
});
