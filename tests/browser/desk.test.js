import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, addPlayers, createTournament, openSite, press, sees } from "./site.js";

const NAMES = ["Ana", "Ben", "Chloé", "Dai", "Elif", "Femi", "Goran", "Hana", "Ivo", "Jun", "Kira"];

async function typeSlip(page, table, score) {
  await page.getByLabel("Table").fill(String(table));
  await page.getByLabel("Score").fill(score);
  await press(page, "Enter");
}

test("a slip that is typed twice, or that a player's report denies, is questioned", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const front = await createTournament(organizer, "Friday");
  await addPlayers(organizer, NAMES.slice(0, 8));
  await press(organizer, "More");
  await press(organizer, "Make a link");
  const ana = await site.visitor(PHONE);
  await ana.goto(await organizer.locator(".code a").textContent());
  await press(ana, "Continue as Ana");
  await organizer.goto(`${front}/desk`);
  await press(organizer, "Start the tournament");
  await press(ana, "Open your match");
  await ana.getByLabel("Result of the whole match").selectOption("2-1");
  await press(ana, "Report");

  await organizer.goto(`${front}/slips`);
  await typeSlip(organizer, 1, "02");
  await sees(organizer, "Ana reported “Ana wins 2–1”, and this slip says “Hana wins 2–0”.");
  await press(organizer, "Enter");
  await sees(organizer, "Table 1: Ana v Hana. Hana wins 2–0.");
  for (const table of [2, 3, 4]) await typeSlip(organizer, table, "20");
  await typeSlip(organizer, 1, "02");
  await sees(organizer, "The last match at table 1 had this same score");
  assert.equal(await organizer.getByRole("link", { name: "Playing", exact: true }).count(), 2);

  await ana.context().setOffline(true);
  await sees(ana, "No connection, so this page may be out of date.");
  await ana.context().setOffline(false);
  await ana.getByText("No connection").waitFor({ state: "detached" });
});

test("eleven children fit on the projector, which shows the standings between rounds", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const front = await createTournament(organizer, "Club", { template: "children" });
  await addPlayers(organizer, NAMES);
  await organizer.goto(`${front}/desk`);
  await press(organizer, "Start the tournament");
  await press(organizer, "Publish round 1");
  await organizer.getByLabel("Shown on phones").fill("Juice is by the door");
  await press(organizer, "Announce");

  const projector = await organizer.context().newPage();
  await projector.goto(`${front}/projector`);
  await sees(projector, "Club · Round 1");
  await sees(projector, "Juice is by the door");
  assert.ok(await projector.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  await press(organizer, "Take it down");
  await projector.getByText("Juice is by the door").waitFor({ state: "detached" });
  await organizer.goto(`${front}/slips`);
  for (const table of [1, 2, 3]) await typeSlip(organizer, table, "b");
  await sees(projector, "Standings after round 1");
});
