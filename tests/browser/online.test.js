import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, openSite, press, sees } from "./site.js";

/** Opens a friendly match as a newcomer, and has each other player follow their link on a phone of their own. */
async function friendly(site, game, bestOf, names) {
  const host = await site.visitor(PHONE);
  await host.goto("/matches/new");
  const form = host.locator("#friendly");
  await form.getByLabel("Game").selectOption(game);
  await form.getByLabel("Best of").selectOption(bestOf);
  await form.getByText("More players").click();
  for (const [index, name] of names.entries()) await form.locator(`[name=${index ? `guest-${index}` : "name"}]`).fill(name);
  await press(host, "Open the match");
  const pages = [host];
  for (const [index, link] of (await host.locator(".code a").allTextContents()).entries()) {
    pages.push(await site.visitor(PHONE));
    await pages.at(-1).goto(link);
    await press(pages.at(-1), `Continue as ${names[index + 1]}`);
  }
  await press(host, "Open the match");
  return pages;
}

const version = (page) => page.locator("#moves [name=version]").getAttribute("value").then(Number);

/** Taps, and waits until every phone shows what came of it, with no reload. */
async function tap(page, target, pages) {
  const before = await version(page);
  await target.click();
  await page.waitForFunction((old) => Number(document.querySelector("#moves [name=version]").value) !== old, before);
  const head = Number(await page.locator("main").getAttribute("data-head"));
  for (const other of pages) await other.waitForFunction((least) => Number(document.querySelector("main").dataset.head) >= least, head);
}

// Every Interrupt here can be played on an empty board, and every creature but the Large ones searches or hurts.
const BURN = `1 Thunderhead Mesa\n4 Thunderclap\n4 Fire Breath\n4 Muster\n4 Fern Scout\n4 Call the Brood\n4 Kindle Newt\n4 Forked Bolt
4 Scorch\n4 Survey\n4 Hail Giant\n4 Night Leech\n4 Bad Dreams\n1 Tempest Roc\nSide deck\n4 Brass Serpent`;

test("two players finish a best of 3 with an Interrupt, a search, a swap and a reload", async (t) => {
  const site = await openSite(t);
  const pages = await friendly(site, "landfight", "3", ["Ana", "Ben"]);
  const [ana, ben] = pages;
  const [address, watcher] = [ana.url(), await site.visitor(PHONE)];
  for (const page of pages) {
    await page.goto(`/decks/build?name=Burn&list=${encodeURIComponent(BURN)}`);
    await press(page, "Save");
    await page.goto(address);
    await page.getByLabel("Your deck").selectOption({ label: "Burn" });
    await press(page, "I'm ready");
  }
  await watcher.goto(address);
  const start = async () => {
    const offers = pages.map((page) => page.getByRole("button", { name: "Ana goes first" }));
    const chooser = await Promise.any(offers.map((offer, index) => offer.waitFor().then(() => index)));
    await tap(pages[chooser], offers[chooser], pages);
  };
  await start();

  assert.deepEqual([await ana.locator("#held .card").count(), await ben.locator("#held .card").count()], [6, 5]);
  await sees(watcher, "Ana draws a card.");
  assert.equal(await watcher.locator("#held, .holds, #controls button").count(), 0);
  await ben.getByText("Why not?").first().click();
  await sees(ben, "It is Ana's turn, not Ben's.");
  const hand = await ana.locator("#held .card b").allTextContents();
  await ana.goto(address.replace("/play", ""));
  await press(ana, "Back to your game");
  await ana.reload();
  assert.deepEqual(await ana.locator("#held .card b").allTextContents(), hand);

  // Game 1 is played out. Nobody hurts anyone until an Interrupt has answered a pass and a search has found a card.
  const seen = new Set();
  while (!(await ana.getByText("Game 1: ").count())) {
    const page = (await ana.locator("#prompt.yours").count()) ? ana : ben;
    const prompt = await page.locator("#prompt span").textContent();
    const button = (name) => page.locator("#controls").getByRole("button", { name });
    const wishes = [
      [prompt.includes("from the deck") ? "search" : "choice", page.locator("#choices button, .board .target").filter({ hasNotText: "no card" })],
      ["interrupt", prompt.includes("wants to go to battle") && button(/: (Thunderclap|Scorch)$/)],
      ["card", !seen.has("search") && prompt.includes("Your Boost") && button(/: (Muster|Fern Scout|Call the Brood)$/)],
      ["card", seen.has("search") && seen.has("interrupt") && prompt.includes("Your Boost") && button(/^(Summon|Play): (?!Survey|Muster|Scorch)/)],
      ["attack", seen.has("interrupt") && page.locator(".strike")],
      ["phase", page.locator("#prompt button, #choices button")],
    ];
    for (const [kind, target] of wishes) {
      if (!target || !(await target.count())) continue;
      await tap(page, target.first(), pages);
      seen.add(kind);
      break;
    }
  }
  assert.ok(seen.has("interrupt") && seen.has("search"), [...seen].join());

  const [winner, loser] = (await ana.getByText("Game 1: Ana wins").count()) ? [ana, ben] : [ben, ana];
  await press(loser, "Swap cards");
  await loser.getByLabel("Survey").selectOption("0");
  await loser.getByLabel("Brass Serpent").selectOption("4");
  await press(loser, "Play this deck");
  for (const conceding of [winner, loser]) {
    for (const page of pages) await press(page, "I'm ready");
    await start();
    await conceding.getByText("Concede", { exact: true }).click();
    await press(conceding, "Yes, I concede this game");
  }
  for (const page of [ana, ben, watcher]) await sees(page, /wins 2–1/);
  await watcher.goto(address.replace("/play", "/games/3"));
  await watcher.getByText(`${loser === ana ? "Ana" : "Ben"}'s cards in this game`).click();
  await sees(watcher, "Swapped in");
});

test("four players finish Take The Land, and nobody sees a Number before all are down", async (t) => {
  const site = await openSite(t);
  const pages = await friendly(site, "take-the-land", "1", ["Ana", "Ben", "Chloé", "Dai"]);
  for (const name of ["I'm ready", "I'm not ready"]) await press(pages[0], name);
  for (const page of pages) await press(page, "I'm ready");
  const numbers = [[13, 12, 11, 10, 9, 8, 7], [4, 5, 6, 7, 8, 9, 10], [4, 5, 6, 7, 8, 9, 10], [5, 4, 7, 6, 10, 11, 12]];
  await sees(pages[0], "Turn 1 of 7");
  await pages[0].context().setOffline(true);
  await press(pages[0], "13");
  await sees(pages[0], "The server could not be reached.");
  await pages[0].context().setOffline(false);
  await sees(pages[0], "Connected again. If your last tap does not show");
  for (let turn = 0; turn < 7; turn++) {
    for (const page of pages) await sees(page, `Turn ${turn + 1} of 7`);
    await press(pages[0], String(numbers[0][turn]));
    await sees(pages[0], `the ${numbers[0][turn]} is face down`);
    await sees(pages[1].locator(".side-A"), "has played");
    assert.ok(!(await pages[1].content()).includes("Ana puts the"));
    await Promise.all([1, 2, 3].map((seat) => press(pages[seat], String(numbers[seat][turn]))));
  }
  for (const page of pages) await sees(page.locator("#result"), "Ana wins");
  assert.deepEqual(await pages[3].locator(".life").allTextContents(), ["4", "0", "0", "3"]);
});

test("a newcomer practises with no account and no script", async (t) => {
  const site = await openSite(t);
  const page = await site.visitor(PHONE, { javaScriptEnabled: false });
  await page.goto("/matches/new");
  for (const name of ["Practise Take The Land", "I'm ready", "Cut the cards", "13", "12", "11", "10", "9"]) await press(page, name);
  await page.locator("#result").waitFor();
  await page.goto("/matches");
  await sees(page, "No public matches yet.");
});
