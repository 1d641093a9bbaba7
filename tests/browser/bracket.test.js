import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, addPlayers, appointJudge, createTournament, openSite, press, sees } from "./site.js";

test("five players go from registration to a champion", async (t) => {
  const site = await openSite(t);
  const [organizer, judge] = [await site.account("Olive", LAPTOP), await site.account("Jude", LAPTOP)];
  const [dai, elif] = [await site.account("Dai", PHONE), await site.account("Elif", PHONE, { javaScriptEnabled: false })];

  const front = await createTournament(organizer, "Spring <b>Cup</b>");
  await appointJudge(organizer, "jude");
  await addPlayers(organizer, ["Ana", "Ben", "Chloé"]);

  for (const [player, starter] of [[dai, "Dragon"], [elif, "Earth"]]) {
    await player.goto(front);
    await press(player, "Enter this tournament");
    await press(player, "Register your deck");
    await press(player, starter);
    const list = player.getByLabel("A line for each card");
    const legal = await list.inputValue();
    await list.fill(legal.replace("3 Survey", "5 Survy"));
    await press(player, "Check and register");
    await sees(player, "Did you mean Survey?");
    await sees(player, "The deck has 52 cards");
    await list.fill((await list.inputValue()).replace("5 Survy", "3 Survey"));
    await press(player, "Check and register");
    await sees(player, "The list is legal, and registered.");
    await player.goto(front);
  }

  await press(organizer, "Desk");
  await press(organizer, "Start the tournament");
  await sees(dai, "against Elif");
  await press(dai, "Open your match");
  const match = dai.url();
  await press(dai, "Record game 1");
  await dai.getByLabel("Elif's Land").selectOption("Basalt Terraces");
  await press(dai, "Begin the game");
  await dai.getByLabel("Find the card").first().fill("newt");
  await press(dai, "Summon: Kindle Newt");
  await press(dai, "Elif");
  await sees(dai, "Dai summons Kindle Newt: Elif.");
  const type = async (line) => {
    await dai.getByLabel("Or type a line").fill(line);
    await press(dai, "Enter");
  };
  await type("B end");
  await sees(dai, "not-your-turn");
  await press(dai, "Attack Land: Elif");
  await sees(dai, "Dai attacks Elif's Land");
  assert.deepEqual(await dai.locator(".life").allTextContents(), ["39", "37"]);

  await elif.goto(`${match}/games/1?at=2`);
  await elif.getByText("Call a judge about action 2").click();
  await elif.getByLabel("What is it about?").fill("That attack never happened.");
  await press(elif, "Call a judge");
  await judge.goto(`${front}/desk`);
  await judge.locator("#calls a").click();
  await judge.getByLabel("Rewind: strike action 2").check();
  await judge.getByLabel("Reason").fill("Both agree that there was no attack.");
  await press(judge, "Preview");
  assert.deepEqual(await judge.locator(".life").allTextContents(), ["39", "39"]);
  await press(judge, "Confirm the ruling");
  await sees(dai, "Dai summons Kindle Newt: Elif.");
  await type("B concede");
  await press(dai, "Back to the match");
  await elif.goto(match);
  await press(elif, "Confirm");

  await press(dai, "Swap cards");
  await dai.getByLabel("Snare").selectOption("2");
  await press(dai, "Play this deck");
  await sees(dai, "side-swap");
  await dai.getByLabel("Muster").selectOption("0");
  await sees(dai, "50 of 50 cards");
  await press(dai, "Play this deck");
  await press(elif, "Dai");
  await press(dai, "Confirm");
  await sees(dai, "Dai wins 2–0");
  await sees(dai, "Semifinals: you are at table");
  await sees(dai, ", against Ana.");

  await press(organizer, "Results");
  for (const [players, score] of [["Ben v Chloé", "21"], ["Ana v Dai", "12"], ["Dai v Ben", "20"]]) {
    const table = await organizer.getByRole("row", { name: players }).getByRole("cell").first().textContent();
    await organizer.getByLabel("Table").fill(table);
    await organizer.getByLabel("Score").fill(score);
    await press(organizer, "Enter");
  }

  await sees(organizer, "had this same score, and the table now seats Dai v Ben (Final).");
  await organizer.getByLabel("Table").fill("7");
  await organizer.getByLabel("Score").fill("20");
  await press(organizer, "Enter");
  await sees(organizer, "No match is at table 7 now. Dai v Ben (Final) is at table 1.");
  await press(organizer, "Enter it again");
  await sees(organizer, "Dai v Ben. Dai wins 2–0.");
  await organizer.getByText("No match is at table 7").waitFor({ state: "detached" });

  await elif.goto(front);
  await sees(elif, "Your final place: 5");
  for (const round of [":first-child", ":last-child"]) {
    const box = await elif.locator(`.round${round} .box`).first().boundingBox();
    assert.ok(box.x >= 0 && box.x + box.width <= PHONE.width, "a phone shows every round without scrolling sideways");
  }

  const stranger = await site.visitor(LAPTOP);
  await stranger.goto(front);
  await sees(stranger, "Champion: Dai");
  assert.equal(await stranger.locator("h1").textContent(), "Spring <b>Cup</b>");
  await stranger.goto(`${match}/games/1?at=0`);
  await sees(stranger, "Struck by a ruling");
  await press(stranger, "Next action");
  await stranger.waitForURL(/at=1$/);
  await stranger.keyboard.press("ArrowRight");
  await stranger.getByRole("heading", { name: "Elif concedes." }).waitFor();
  await stranger.getByRole("slider").fill("0");
  await sees(stranger, "The game begins.");

  const forged = await organizer.evaluate(async () => (await fetch("desk", { method: "POST", body: new URLSearchParams({ do: "reopen" }) })).status);
  assert.equal(forged, 403);
});
