import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, addPlayers, createTournament, openSite, press, sees } from "./site.js";

test("eight tabs all follow a tournament, and keep what was being typed", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const front = await createTournament(organizer, "Friday");
  await organizer.getByLabel("Shown on phones").fill("Lunch is at noon");
  const tabs = [];
  for (const path of ["", "", "", "", "", "", "/projector", "/players"]) {
    tabs.push(await organizer.context().newPage());
    await tabs.at(-1).goto(front + path);
  }
  await addPlayers(tabs.pop(), ["Ana", "Ben"]);
  await sees(organizer, "2 players entered");
  await press(organizer, "Announce");
  for (const tab of tabs) await sees(tab, "Lunch is at noon");
});

test("a projector on the organizer's laptop hears of a change through the tab that holds the stream", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const front = await createTournament(organizer, "Friday");
  const projector = await organizer.context().newPage();
  // It gets no news of its own, from a stream or by polling.
  await projector.addInitScript(() => (window.setInterval = () => 0));
  await projector.route("**/live", (stream) => stream.abort());
  await projector.goto(`${front}/projector`);
  await addPlayers(organizer, ["Ana"]);
  await sees(projector, "Ana");
});

test("a desk shows a call that was made between its loading and its stream's opening", async (t) => {
  const site = await openSite(t);
  const [organizer, ana] = [await site.account("Olive", LAPTOP), await site.account("Ana", PHONE)];
  const front = await createTournament(organizer, "Friday");
  await addPlayers(organizer, ["@ana", "Ben"]);
  await press(organizer, "Desk");
  await press(organizer, "Start the tournament");
  await ana.goto(front);
  await press(ana, "Open your match");
  await ana.locator("#call summary").click();

  // Polling would cover for a stream that is slow to open.
  await organizer.addInitScript(() => (window.setInterval = () => 0));
  const held = new Promise((hold) => void organizer.route("**/live", hold));
  await organizer.reload();
  const stream = await held;
  await press(ana, "Call a judge");
  await sees(ana, "called a judge");
  await stream.continue();
  await sees(organizer, "Waiting for a judge");
});

test("a lost phone stops showing its game once its link is replaced", async (t) => {
  const site = await openSite(t);
  const [organizer, lost] = [await site.account("Olive", LAPTOP), await site.visitor(PHONE)];
  const front = await createTournament(organizer, "Friday");
  await addPlayers(organizer, ["Ana", "Ben"]);
  await press(organizer, "More");
  const entry = organizer.url();
  await press(organizer, "Make a link");
  await lost.goto(await organizer.locator(".code a").textContent());
  await press(lost, "Continue as Ana");
  await organizer.goto(`${front}/desk`);
  await press(organizer, "Start the tournament");
  await press(lost, "Open your match");
  const match = lost.url();
  await press(lost, "Play online");
  await lost.waitForURL(/play$/);

  await organizer.goto(entry);
  await press(organizer, "Make a link");
  await organizer.goto(`${match}/ruling`);
  await organizer.getByLabel("Reason").fill("Ana has a new phone.");
  await press(organizer, "Preview");
  await press(organizer, "Confirm the ruling");
  await sees(lost, "That is not open to you");
  await sees(lost, "signed out from elsewhere");
  await lost.goto(front);
  assert.equal(await lost.getByText("signed out from elsewhere").count(), 0);

  await organizer.goto("/account");
  await organizer.getByRole("button", { name: "Sign out", exact: true }).click();
  await organizer.getByRole("link", { name: "Sign in" }).first().waitFor();
  assert.equal(await organizer.getByText("signed out from elsewhere").count(), 0);
});
