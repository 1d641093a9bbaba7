import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, openSite, press, sees } from "./site.js";

/** Opens a friendly table match, and returns Ana's phone at its setup and Ben's link. */
async function atTable(site, game, opponent = "Ben") {
  const page = await site.visitor(PHONE);
  await page.addInitScript(() => addEventListener("pointerdown", () => (window.taps = (window.taps ?? 0) + 1)));
  await page.goto("/matches/new");
  await page.locator("#friendly").getByLabel("Game").selectOption(game);
  await page.getByLabel("Where").selectOption("table");
  await page.getByLabel("Your name").fill("Ana");
  await page.getByLabel("Your opponent's name").fill(opponent);
  await press(page, "Open the match");
  const link = await page.locator(".code a").textContent();
  await press(page, "Open the match");
  await press(page, "Record game 1");
  return [page, link];
}

/** Taps these, waits for the outcome, and returns how many taps the page itself counted. */
async function taps(page, targets, outcome) {
  await page.evaluate(() => (window.taps = 0));
  for (const target of targets) {
    await (typeof target === "string" ? page.getByRole("button", { name: target, exact: true }).first() : target).click();
  }
  await sees(page, outcome);
  return page.evaluate(() => window.taps);
}

async function writeIn(page, name, kind, type, strength) {
  await page.getByText("Write in a card that the set lacks").click();
  await page.getByLabel("Card's name").fill(name);
  await page.locator("#written [name=kind]").selectOption(kind);
  await page.getByLabel("Type, or").fill(type);
  await page.getByLabel("Strength, or").fill(strength);
  await press(page, "Write it in");
}

const notation = async (page) => {
  const text = await page.evaluate(async () => (await fetch(`/api/v1${location.pathname.replace("record", "notation")}`)).text());
  return text.split("\n\n")[1].trim().split("\n").filter((line) => !line.startsWith("write-in"));
};

test("a table game with a write-in card is recorded in few taps, and through a network outage", async (t) => {
  const site = await openSite(t);
  const [ana, link] = await atTable(site, "landfight");
  await writeIn(ana, "Granite Steppe", "Land", "Earth", "1");
  await ana.getByLabel("Ana's Land").selectOption("Granite Steppe");
  await ana.getByLabel("Ben's Land").selectOption("Cinder Caldera");
  await press(ana, "Begin the game");
  await writeIn(ana, "Stone Ox", "Medium creature", "Earth", "4");
  await ana.getByRole("button", { name: "Play with no target: Rockfall" }).first().waitFor();

  const counted = { card: await taps(ana, ["Summon: Stone Ox"], "Ana summons Stone Ox.") };
  await ana.getByLabel("Find the card").first().fill("pup");
  assert.equal(await ana.locator(".hand li:visible").count(), 1);
  await taps(ana, ["Summon: Gravel Pup"], "Ana summons Gravel Pup.");
  const room = () => ana.locator(".side header div").evaluateAll((names) => names.map((name) => name.clientWidth));
  await ana.getByLabel("Attack Land: Ben").waitFor();
  assert.equal(new Set(await room()).size, 1, "the Attack Land button takes no room from a name");
  counted.attack = await taps(ana, [ana.getByLabel("Attack with Gravel Pup (A2)"), "Attack Land: Ben"], "with Gravel Pup");
  counted.undo = await taps(ana, ["Undo"], "Ana summons Gravel Pup.");
  await taps(ana, [ana.getByLabel("Attack with Stone Ox (A1)"), "Attack Land: Ben"], "with Stone Ox");
  counted.end = await taps(ana, ["End Ana's turn"], "Ana ends the turn.");
  await ana.getByLabel("Find the card").first().fill("newt");
  await taps(ana, ["Summon: Kindle Newt", "Ana"], "Ben summons Kindle Newt: Ana.");
  assert.ok((await ana.locator(".hand li").first().textContent()).includes("seen before"));
  counted.cardWithChoice = await taps(ana, ["Summon: Kindle Newt", "Ana"], "B2");
  await ana.locator(".side-B .card").nth(1).waitFor();
  // The card is on the board already while its choice is asked for.
  await ana.getByRole("link", { name: "Cancel" }).waitFor({ state: "detached" });
  assert.deepEqual(counted, { card: 1, attack: 2, undo: 1, end: 1, cardWithChoice: 2 });
  assert.deepEqual(await ana.locator(".life").allTextContents(), ["35", "33"]);
  await ana.locator(".hand li").nth(8).scrollIntoViewIfNeeded();
  assert.ok(await ana.locator(".life").evaluateAll((all) => all.every((life) => life.getBoundingClientRect().top >= 0)));

  await ana.context().setOffline(true);
  await taps(ana, ["End Ben's turn"], "No network.");
  const key = (row, name) => ana.getByRole("group", { name: row }).getByRole("button", { name, exact: true });
  assert.equal(await taps(ana, [key("Cards", "Stone Ox")], "A summon Stone Ox"), 1);
  assert.equal(await taps(ana, [key("Attack with zone", "1"), key("Ben's side", "B1")], "A attack A1 -> B1"), 2);
  await taps(ana, [key("Attack with zone", "2"), key("Ben's side", "Ben")], "A attack A2 -> B");
  await taps(ana, ["End the turn", key("Cards", "Ash Hatchling"), "Undo", key("Cards", "Cinder Wyvern")], "B summon Cinder Wyvern");
  const waiting = ["B end", "A summon Stone Ox", "A attack A1 -> B1", "A attack A2 -> B", "A end", "B summon Cinder Wyvern"];
  assert.deepEqual(await ana.locator("#pending li").allTextContents(), waiting);

  // The Wi-Fi comes back badly: pages load, and the first line arrives, but no answer does.
  await ana.route("**/record", async (route) => {
    if (route.request().method() === "GET") return route.continue();
    await route.fetch({ url: route.request().url().replace("hall.test", "127.0.0.1"), headers: await route.request().allHeaders() });
    await route.abort();
  });
  await ana.context().setOffline(false);
  await ana.reload();
  await sees(ana, "No network.");
  assert.deepEqual(await ana.locator("#pending li").allTextContents(), waiting);
  assert.equal((await notation(ana)).at(-1), "B end");
  await ana.unrouteAll({ behavior: "wait" });

  await sees(ana, "This line was refused.");
  await ana.reload();
  const held = await ana.locator("#pending li").allTextContents();
  assert.match(held[0], /^A attack A2 -> B ✗ .*Ben still has a creature/);
  assert.deepEqual(held.slice(1), waiting.slice(4));
  await taps(ana, ["Drop it, and send the rest"], "Ben summons Cinder Wyvern.");
  assert.deepEqual((await notation(ana)).slice(6), waiting.filter((line) => line !== "A attack A2 -> B"));

  // Ben's phone misses that Ana has entered the end of his turn, and enters it too.
  const ben = await site.visitor(PHONE);
  await ben.goto(link);
  await press(ben, "Continue as Ben");
  await ben.route("**/live", (route) => route.abort());
  await press(ben, "Continue recording");
  await ben.context().setOffline(true);
  await taps(ana, ["End Ben's turn"], "Ben ends the turn.");
  const typed = ben.getByLabel("Or type a line");
  await typed.fill("B end");
  await typed.press("Enter");
  await sees(ben, "No network.");
  assert.equal(await typed.inputValue(), "");
  await ben.context().setOffline(false);
  await sees(ben, "Ben ends the turn.");
  assert.deepEqual([await ben.locator("#pending li").count(), (await notation(ben)).slice(-2)], [0, ["B summon Cinder Wyvern", "B end"]]);

  await taps(ben, ["Undo"], "It needs consent.");
  await taps(ana, ["Agree"], "Ben summons Cinder Wyvern.");
});

test("with no network the notice comes into view, and who acts follows each end of turn and each undo", async (t) => {
  const [page] = await atTable(await openSite(t), "landfight");
  for (const player of ["Ana", "Ben"]) await page.getByLabel(`${player}'s Land`).selectOption("Basalt Terraces");
  await press(page, "Begin the game");
  await taps(page, ["End Ana's turn"], "Ana ends the turn.");
  await page.context().setOffline(true);
  await page.evaluate(() => scrollTo(0, 400));
  await page.getByRole("button", { name: "Summon: Gravel Pup" }).first().click();
  await sees(page, "No network.");
  assert.ok(await page.locator("#pending").evaluate((notice) => notice.getBoundingClientRect().top >= 0));

  const acting = [];
  for (const name of ["End the turn", "End the turn", "Undo", "Undo"]) {
    await press(page, name);
    acting.push(await page.getByLabel("Who acts").inputValue());
  }
  assert.deepEqual(acting, ["A", "B", "A", "B"]);
  // The summon, and then the end of turn that was sent.
  for (const name of ["Undo", "Undo"]) await press(page, name);
  assert.equal(await page.getByLabel("Who acts").inputValue(), "A");
});

test("a long name leaves the recorder's buttons on a phone's screen", async (t) => {
  const name = "Maximiliana Wolfeschlegelsteinhausen";
  const [page] = await atTable(await openSite(t), "landfight", name);
  for (const player of ["Ana", name]) await page.getByLabel(`${player}'s Land`).selectOption("Basalt Terraces");
  await press(page, "Begin the game");
  for (const [line, outcome] of [["A summon Gravel Pup", "Attack Land"], ["A end", "Ana ends the turn."]]) {
    await page.getByLabel("Or type a line").fill(line);
    await press(page, "Enter");
    await sees(page, outcome);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, line);
  }
});

test("a long name is not broken within a word on a match's page or its replay", async (t) => {
  const name = "Featherstonehaugh";
  const [page] = await atTable(await openSite(t), "landfight", name);
  for (const player of ["Ana", name]) await page.getByLabel(`${player}'s Land`).selectOption("Basalt Terraces");
  await press(page, "Begin the game");
  await page.getByLabel("Or type a line").waitFor();
  const replay = page.url().replace(/\/record.*/, "");
  for (const [address, part] of [[replay.replace(/\/games.*/, ""), ".score"], [replay, ".side header"]]) {
    await page.goto(address);
    const lines = await page.locator(part).getByText(name).evaluate((element) => {
      const text = document.createRange();
      text.selectNodeContents(element.lastChild);
      return text.getClientRects().length;
    });
    assert.equal(lines, 1, part);
  }
});

test("a refusal and the board both stay in view on a phone that is scrolled down", async (t) => {
  const [page] = await atTable(await openSite(t), "landfight");
  for (const player of ["Ana", "Ben"]) await page.getByLabel(`${player}'s Land`).selectOption("Basalt Terraces");
  await press(page, "Begin the game");
  await page.getByLabel("Or type a line").fill("B end");
  await press(page, "Enter");
  await page.locator("#said .bad").waitFor();
  await page.evaluate(() => scrollTo(0, 150));
  await page.waitForFunction(() => {
    const [said, board] = ["#said", ".table-top"].map((part) => document.querySelector(part).getBoundingClientRect());
    return scrollY > 100 && said.top === 0 && Math.abs(board.top - said.bottom) < 1;
  });
});

test("on a phone that is scrolled down, a write-in and its text to carry out come into view below the board", async (t) => {
  const [page] = await atTable(await openSite(t), "landfight");
  for (const name of ["Ana", "Ben"]) await page.getByLabel(`${name}'s Land`).selectOption("Cinder Caldera");
  await press(page, "Begin the game");
  const isUncovered = (selector) =>
    page.waitForFunction((selector) => {
      const element = document.querySelector(selector);
      const box = element?.getBoundingClientRect();
      return box && element.contains(document.elementFromPoint(box.left + 20, box.top + 10));
    }, selector);
  await page.getByText("Write in a card that the set lacks").click();
  await page.getByLabel("Card's name").fill("Picnic");
  await page.locator("#written [name=kind]").selectOption("Boost");
  await page.locator("#written [name=words]").fill("Gain 4 Land Life.");
  await press(page, "Write it in");
  await isUncovered("[data-findable=Picnic]");

  const play = page.getByRole("button", { name: "Play: Picnic" }).first();
  await play.evaluate((button) => scrollBy(0, button.getBoundingClientRect().top - document.querySelector(".table-top").clientHeight - 5));
  await play.click();
  await isUncovered("#manual-1");
  await page.getByText("Carry out Picnic").click();
  const more = page.getByRole("group", { name: "Ana's Land Life" }).getByRole("button", { name: "+2" });
  for (const life of ["42", "44"]) {
    await more.click();
    await page.locator(".side-A .life", { hasText: life }).waitFor();
  }
});

test("a turn of Take The Land is one tap for each player, and a spent Number keeps its place", async (t) => {
  const [page] = await atTable(await openSite(t), "take-the-land");
  await press(page, "Begin the game");
  const number = (name, number) => page.getByRole("group", { name: `${name} plays` }).getByRole("button", { name: number, exact: true });
  assert.equal(await taps(page, [number("Ana", "4"), number("Ben", "12")], "Taken by Ana"), 2);
  assert.deepEqual([await number("Ana", "4").isDisabled(), await number("Ana", "12").isDisabled()], [true, false]);

  await page.context().setOffline(true);
  await taps(page, [number("Ana", "5")], "No network.");
  const key = (number) => page.locator("#pad").getByRole("group", { name: "Ana plays" }).getByRole("button", { name: number, exact: true });
  const spent = () => page.locator("#pad button:disabled").evaluateAll((keys) => keys.map((key) => key.dataset.start));
  await key("6").waitFor();
  assert.deepEqual(await spent(), ["A play 4", "A play 5", "B play 12"]);
  await page.locator("#pad").getByRole("group", { name: "Ben plays" }).getByRole("button", { name: "7", exact: true }).click();
  assert.deepEqual(await spent(), ["A play 4", "A play 5", "B play 7", "B play 12"]);
  for (const left of [["A play 4", "A play 5", "B play 12"], ["A play 4", "B play 12"], ["A play 4"]]) {
    await page.getByRole("button", { name: "Undo" }).click();
    assert.deepEqual(await spent(), left);
  }
});

test("a deck is built with live legality, saved, and printed on one sheet", async (t) => {
  const page = await (await openSite(t)).account("Ana", PHONE);
  await page.goto("/cards");
  await page.getByText("Landledger First Set").click();
  await press(page, "Dragon");
  await sees(page, "✓ Legal");
  await page.getByLabel("Find a card").fill("quarry");
  await page.waitForFunction(() => document.querySelectorAll(".picker li").length === 1);
  await press(page, "Add Quarry Ram");
  await sees(page, "The deck has 51 cards");
  await press(page, "Remove Survey");
  await sees(page, "✓ Legal");
  await page.reload();
  await page.getByLabel("The deck's name").fill("Rams & <dragons>");
  await press(page, "Save");
  await press(page, "Rams & <dragons>");
  await sees(page.locator("#main-deck"), "Quarry Ram");
  assert.equal((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
});
