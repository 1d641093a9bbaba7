import { test } from "node:test";
import { LAPTOP, addPlayers, createTournament, openSite, press, sees } from "./site.js";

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
