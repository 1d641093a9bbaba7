import { test } from "node:test";
import { LAPTOP, openSite, press, sees } from "./site.js";

test("eight tabs all follow a tournament, and keep what was being typed", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  await organizer.goto("/tournaments/new");
  await organizer.getByLabel("Name", { exact: true }).fill("Friday");
  await press(organizer, "Create the tournament");
  const front = organizer.url().replace("/desk", "");
  await organizer.getByLabel("Shown on phones").fill("Lunch is at noon");
  const tabs = [];
  for (const path of ["", "", "", "", "", "", "/projector", "/players"]) {
    tabs.push(await organizer.context().newPage());
    await tabs.at(-1).goto(front + path);
  }
  const players = tabs.pop();
  for (const name of ["Ana", "Ben"]) {
    await players.getByLabel("Add a guest").fill(name);
    await press(players, "Add");
  }
  await sees(organizer, "2 players entered");
  await press(organizer, "Announce");
  for (const tab of tabs) await sees(tab, "Lunch is at noon");
});
