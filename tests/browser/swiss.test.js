import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, createTournament, openSite, press, sees } from "./site.js";

test("thirteen players play Swiss and a top 4 on a day that goes badly", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const choose = async () => {
    await organizer.locator("summary", { hasText: "Format" }).click();
    const cut = organizer.getByRole("group", { name: "Stage 2" });
    await cut.getByLabel("Format").selectOption("single-elimination");
    await cut.getByLabel("Takes the top").fill("4");
  };
  const front = await createTournament(organizer, "Friday", { template: "swiss", choose });
  await press(organizer, "Players", organizer.getByRole("main"));
  await organizer.getByText("Paste or upload a roster").click();
  const names = ["Ana", "Ben", "Chloé", "Dai", "Elif", "Femi", "Goran", "Hana", "Ivo", "Jun", "Kira", "Leo"];
  await organizer.getByLabel("Or choose a file").setInputFiles({ name: "roster.csv", mimeType: "text/csv", buffer: Buffer.from(`Name;Table\n${names.join(";\n")}`, "latin1") });
  await press(organizer, "Preview");
  await press(organizer, "Enter 12 players");

  await organizer.goto(`${front}/print/codes`);
  await press(organizer, "Make the codes");
  const links = await organizer.locator(".code a").allTextContents();
  const phoneOf = async (name) => {
    const phone = await site.visitor(PHONE);
    await phone.goto(links[names.indexOf(name)]);
    await press(phone, `Continue as ${name}`);
    return phone;
  };

  const desk = async (...buttons) => {
    await organizer.goto(`${front}/desk`);
    for (const button of buttons) await press(organizer, button);
  };
  const enterSlips = async () => {
    await organizer.goto(`${front}/slips`);
    for (const table of await organizer.locator("tr:has-text('Playing') td.number").allTextContents()) {
      await organizer.locator("[name=table]:focus").waitFor();
      await organizer.waitForLoadState();
      await organizer.keyboard.type(`${table}\n21\n`);
      await sees(organizer, `Table ${table}:`);
    }
  };

  await desk("Start the tournament", "Publish round 1");
  await organizer.goto(`${front}/rounds/1`);
  const [one, other] = await organizer.locator("tbody tr").first().locator("bdi").allTextContents();
  for (const name of [one, other]) {
    const phone = await phoneOf(name);
    await press(phone, "Open your match");
    await phone.getByLabel("Result of the whole match").selectOption({ label: `${name} wins 2–0` });
    await press(phone, "Report");
  }
  await desk();
  await organizer.locator("#calls a").click();
  const disputed = organizer.url();
  const rule = async (winner) => {
    await organizer.goto(`${disputed}/ruling`);
    await organizer.getByLabel("Result of the match").selectOption({ label: `${winner} wins 2–0` });
    await organizer.getByLabel("Reason").fill("The slip says so.");
    await press(organizer, "Preview");
  };
  await rule(one);
  await press(organizer, "Confirm the ruling");
  await enterSlips();

  await press(organizer, "Players", organizer.getByRole("main"));
  await organizer.getByLabel("Add a guest").fill("Mina");
  await press(organizer, "Add");
  await desk("Pair round 2", "Publish round 2");
  await enterSlips();
  const leaving = await phoneOf(names.find((name) => name !== one && name !== other));
  await leaving.getByText("Leave the tournament").click();
  await press(leaving, "Yes, drop me");

  await desk("Pair round 3", "Publish round 3");
  await rule(other);
  await sees(organizer, "The later pairings are kept.");
  await press(organizer, "Preview with unstarted tables paired again");
  await sees(organizer, "These matches become void");
  await press(organizer, "Confirm the ruling");
  await enterSlips();
  await desk("Pair round 4", "Publish round 4");
  await enterSlips();
  await desk("Begin the next stage");
  await enterSlips();
  await enterSlips();

  await sees(leaving, "Champion:");
  await sees(leaving, `“${one} wins 2–0” is now “${other} wins 2–0”`);
  const places = await leaving.locator("td.number").allTextContents();
  assert.deepEqual(places.map(Number), [1, 2, 3, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13]);
  await leaving.getByText("All your matches").click();
  await sees(leaving.locator("#own-tables"), "Round 1");
  await press(leaving, "Standings");
  assert.equal(await leaving.getByRole("link", { name: "Final places" }).getAttribute("aria-current"), "page");
  await press(leaving, "4");
  await press(leaving, "Mina");
  await sees(leaving, "1 missed round lost 0–2");
});
