import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LAPTOP, PHONE, addPlayers, createTournament, openSite, press, sees } from "./site.js";

const NAMES = ["Ana", "Ben", "Chloé", "Dai", "Elif", "Femi", "Goran", "Hana", "Ivo", "Jun", "Kira"];

async function typeSlip(page, table, score) {
  await page.getByLabel("Table").fill(String(table));
  await page.getByLabel("Score").fill(score);
  await press(page, "Enter");
}

/** Ana's recorder in a round of one minute, which runs out while the other tests run. */
async function recordShortRound() {
  const site = await openSite({ after });
  const [organizer, ana] = [await site.account("Olive", LAPTOP), await site.account("Ana", PHONE)];
  const choose = async () => {
    await organizer.locator("summary", { hasText: "Format" }).click();
    await organizer.getByLabel("Minutes a round").first().fill("1");
  };
  const front = await createTournament(organizer, "Blitz", { choose });
  await addPlayers(organizer, ["@ana", "Ben"]);
  await press(organizer, "Desk");
  await press(organizer, "Start the tournament");
  await ana.goto(front);
  await press(ana, "Open your match");
  await press(ana, "Record game 1");
  for (const name of ["Ana", "Ben"]) await ana.getByLabel(`${name}'s Land`).selectOption("Cinder Caldera");
  await press(ana, "Begin the game");
  await sees(ana, "End Ana's turn");
  assert.equal(await ana.locator("#time-up").count(), 0);
  await ana.evaluate(() => scrollTo(0, document.body.scrollHeight));
  return [ana, organizer];
}
const [shortRound, shortRoundDesk] = await recordShortRound();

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
  await typeSlip(organizer, 1, "02");
  await sees(organizer, "Table 1: Ana v Hana. Hana wins 2–0.");
  for (const table of [2, 3, 4]) await typeSlip(organizer, table, "20");
  // Typed before the page shows the new match, it would be refused outright.
  await organizer.getByRole("row", { name: /Semifinals Playing/ }).nth(1).waitFor();
  await typeSlip(organizer, 1, "02");
  await sees(organizer, "The last match at table 1 had this same score");
  await organizer.reload();
  assert.equal(await organizer.getByRole("link", { name: "Playing", exact: true }).count(), 2);
  await sees(organizer, "Table 1, “02”, is not entered. The last match at table 1");
  await press(organizer, "Dismiss");

  await ana.context().setOffline(true);
  await sees(ana, "No connection, so this page may be out of date.");
  await ana.context().setOffline(false);
  await ana.getByText("No connection").waitFor({ state: "detached" });

  await organizer.goto(`${front}/slips`);
  await organizer.context().setOffline(true);
  await sees(organizer, "No connection");
  await typeSlip(organizer, 1, "20");
  await sees(organizer, "Table 1, “20”, is not entered. The server could not be reached.");
  await organizer.context().setOffline(false);
  await press(organizer, "Enter it again");
  await sees(organizer, "Table 1: ");

  await organizer.goto(`${front}/desk`);
  await organizer.context().setOffline(true);
  await sees(organizer, "No connection");
  await organizer.getByLabel("Shown on phones").fill("Lunch");
  await press(organizer, "Announce");
  await sees(organizer, "The server could not be reached.");
  await organizer.context().setOffline(false);
  await sees(organizer, "Connected again.");
  assert.equal(await organizer.getByLabel("Shown on phones").inputValue(), "Lunch");
});

test("slips that are typed ahead of the server all reach their own tables", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const front = await createTournament(organizer, "Open");
  await addPlayers(organizer, [...Array(32).keys()].map((number) => `Guest ${number + 1}`));
  await press(organizer, "Desk");
  await press(organizer, "Start the tournament");
  await organizer.goto(`${front}/slips`);
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  await organizer.route("**/slips", async (route) => {
    await held;
    await route.continue();
  });
  await organizer.locator("[name=table]:focus").waitFor();
  await organizer.keyboard.type("1\n20\n99\n21\n16\n02\n1");
  answer();
  await sees(organizer, "Table 16: ");
  await organizer.keyboard.type("2\n21\n");
  await sees(organizer, "Table 12: ");
  await sees(organizer, "Table 99, “21”, is not entered. No match is at table 99 now.");
  await organizer.goto(`${front}/log`);
  const log = await organizer.locator("main").innerText();
  assert.deepEqual(log.match(/wins \d–\d/g), ["wins 2–1", "wins 2–0", "wins 2–0"]);
});

test("eleven children fit on the projector, which shows the standings between rounds", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", LAPTOP);
  const front = await createTournament(organizer, "Club", { template: "children" });
  await press(organizer, "Desk");
  await sees(organizer, "It takes two to start.");
  assert.equal(await organizer.locator("#import").count(), 0);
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
  await addPlayers(organizer, ["Lou"]);
  await sees(organizer, "Seat them in this round from the Desk");
  await press(organizer, "Desk");
  await sees(organizer, "No table in round 1: Lou");
  const lou = projector.locator("li", { hasText: "Lou" });
  await sees(lou, "ask at the desk");
  await press(organizer, "Seat them");
  await sees(lou, "seat ");
  await organizer.goto(`${front}/slips`);
  const lous = Number(await organizer.locator("tr", { hasText: "Lou" }).locator("td").first().textContent());
  for (const table of [1, 2, 3]) await typeSlip(organizer, table, table === lous ? "lou" : "b");
  await sees(organizer.locator(".pairings"), "Lou wins");
  await sees(projector, "Standings after round 1");
  await sees(projector, "Points, then ");
});

test("an entry that the finder of a phone signed up with is taken back", async (t) => {
  const site = await openSite(t);
  const [organizer, finder] = [await site.account("Olive", LAPTOP), await site.visitor(PHONE)];
  const front = await createTournament(organizer, "Club");
  await addPlayers(organizer, ["Chloé"]);
  await press(organizer, "More");
  await press(organizer, "Make a link");
  await finder.goto(await organizer.locator(".code a").textContent());
  await press(finder, "Continue as Chloé");
  await finder.goto("/sign-up");
  assert.equal(await finder.getByLabel("Name that others see").inputValue(), "Chloé");
  await finder.getByLabel("Name that others see").clear();
  await finder.getByLabel("Username").fill("Star");
  await finder.getByLabel("Password").fill("correct horse");
  await press(finder, "Create account");

  await organizer.goto(`${front}/log`);
  await sees(organizer, "It is now Star's.");
  await organizer.goto(`${front}/players`);
  await press(organizer, "Claimed");
  await press(organizer, "Make them a guest again");
  await sees(organizer, "Chloé");
  await finder.goto(front);
  assert.equal(await finder.locator("#you").count(), 0);
});

test("a manual Land is pointed out at the table, and in the replay until it is carried out", async (t) => {
  const site = await openSite(t);
  const ana = await site.account("Ana", PHONE);
  await ana.goto("/cards");
  await ana.getByLabel("The set's name").fill("Club");
  await ana.getByLabel("Game").selectOption("take-the-land");
  await ana.getByLabel("Paste the cells").fill(`name,worth,text\nSwamp,2,The youngest scores 1.\n${NAMES.map((name) => `${name}'s Hill,1,`).join("\n")}`);
  await press(ana, "Upload");
  await sees(ana, "“The lowest Number wins.”");
  await ana.goto("/matches/new");
  await ana.getByLabel("Game").selectOption("take-the-land");
  await ana.getByLabel("Where").selectOption("table");
  await ana.getByLabel("Your opponent's name").fill("Ben");
  await ana.getByText("More players, other cards").click();
  await ana.getByLabel("Card set").selectOption({ index: 1 });
  await press(ana, "Open the match");
  await press(ana, "Open the match");
  await press(ana, "Record game 1");
  await press(ana, "Begin the game");
  await press(ana, "Swamp");
  await sees(ana, "Carry out Swamp yourselves");
  await press(ana, "Replay");
  await sees(ana, "Swamp is manual, and no adjustment follows it");
  await ana.goBack();
  await ana.reload();
  await ana.locator("#concede summary").click();
  await ana.locator("#concede button").last().click();
  await sees(ana, "Nothing was entered for the text of Swamp.");
  await press(ana, "Undo");
  await ana.getByText("Carry out Swamp", { exact: true }).click();
  await press(ana, "+1");
  await sees(ana, "Ana's score changes by +1");
  await press(ana, "Replay");
  await sees(ana, "Not checked by the engine");
  await sees(ana, "The card says: “The youngest scores 1.”");
  assert.equal(await ana.getByText("no adjustment follows").count(), 0);
});

test("the Numbers stay on a phone's screen until the last turn of four players", async (t) => {
  const site = await openSite(t);
  const page = await site.visitor(PHONE);
  await page.goto("/matches/new");
  await page.getByLabel("Opponents").selectOption("3");
  for (const name of ["Practise Take The Land", "I'm ready"]) await press(page, name);
  const numbers = page.locator("#choices button");
  for (let turn = 1; !(await page.locator("#result").count()); turn++) {
    await sees(page, `Turn ${turn} of`);
    const { y, height } = await numbers.last().boundingBox();
    assert.ok(y + height <= PHONE.height, `turn ${turn}: ${y}`);
    await numbers.and(page.locator(":enabled")).first().click();
    await page.getByText(`Turn ${turn + 1} of`).or(page.locator("#result")).waitFor();
  }
});

test("a phone shows each player's buttons without scrolling, and a name in the score on one line", async (t) => {
  const site = await openSite(t);
  const organizer = await site.account("Olive", PHONE);
  await createTournament(organizer, "Club", { template: "championship" });
  await addPlayers(organizer, ["Chloé", "Maximiliana Featherstonehaugh-Smythe"]);
  await sees(organizer, "Maximiliana");
  assert.equal(await organizer.locator(".scrolls").evaluate((table) => table.scrollWidth - table.clientWidth), 0);

  const page = await site.visitor(PHONE);
  await page.goto("/matches/new");
  await press(page, "Practise Take The Land");
  const { height } = await page.locator(".score bdi", { hasText: "Newcomer" }).boundingBox();
  assert.ok(height < 30, `the name is ${height} high`);
});

test("a mistake in a paste quotes its line, and a slip that denies a player's game is questioned", async (t) => {
  const site = await openSite(t);
  const [organizer, ana] = [await site.account("Olive", LAPTOP), await site.account("Ana", PHONE)];
  const front = await createTournament(organizer, "Friday");
  await addPlayers(organizer, ["@ana", "Ben"]);
  await press(organizer, "Desk");
  await press(organizer, "Start the tournament");
  await ana.goto(front);
  await press(ana, "Open your match");
  await press(ana, "Paste it");
  const paste = async (line) => {
    await ana.getByLabel("The game in the notation").fill(`Game: LandFight\nA: Ana\nB: Ben\nLand A: Cinder Caldera\nLand B: Glass Lagoon\nFirst: A\nA end\n${line}`);
    await press(ana, "Record this game");
  };
  await paste("B conceed");
  assert.equal(await ana.locator("#said code").textContent(), "B conceed");
  await paste(String.raw`B summon Pup \#2`);
  await press(ana, "correct the paste");
  const pasted = await ana.getByLabel("The game in the notation").inputValue();
  await ana.getByLabel("The game in the notation").fill(pasted.replace(String.raw`B summon Pup \#2`, "B concede"));
  await press(ana, "Record this game");
  assert.equal(await ana.getByText("called a judge").count(), 0);

  await organizer.goto(`${front}/slips`);
  await typeSlip(organizer, 1, "02");
  await sees(organizer, "The table entered “game 1: Ana wins”, and this slip says “Ben wins 2–0”.");
  await press(organizer, "Enter it again");
  await sees(ana, "a score that differs from these games");
});

test("a questioned slip stops inviting another try once its table has a result", async (t) => {
  const site = await openSite(t);
  const [organizer, ana] = [await site.account("Olive", LAPTOP), await site.account("Ana", PHONE)];
  const front = await createTournament(organizer, "Friday");
  await addPlayers(organizer, ["@ana", ...NAMES.slice(1, 4)]);
  await press(organizer, "Desk");
  await press(organizer, "Start the tournament");
  await ana.goto(front);
  await press(ana, "Open your match");
  await ana.getByLabel("Result of the whole match").selectOption({ label: "Ana wins 2–1" });
  await press(ana, "Report");

  await organizer.goto(`${front}/slips`);
  const table = await organizer.getByRole("row", { name: "Ana" }).getByRole("cell").first().textContent();
  await typeSlip(organizer, table, "20");
  await sees(organizer, "If the slip is right, enter it again.");
  await ana.getByText("Concede the match").click();
  await press(ana, "Yes, I concede the whole match");
  const settled = `Table ${table}, “20”, is not entered. That table is not waiting for a result now.`;
  await sees(organizer, settled);
  await organizer.reload();
  await sees(organizer, settled);
  assert.deepEqual(await organizer.locator("#unentered button").allTextContents(), ["Dismiss"]);
});

test("the recorder offers to call time as the clock runs out, and counts the extra turns down", async () => {
  await shortRound.getByText("Time! +").waitFor({ timeout: 70_000 });
  await shortRound.waitForFunction(() => document.querySelector("#time-up")?.getBoundingClientRect().top > -1);
  await press(shortRound, "Call time");
  for (const left of [5, 4, 3, 2, 1]) {
    await sees(shortRound, `Finish this turn, and play ${left} more.`);
    await press(shortRound, `End ${left % 2 ? "Ana" : "Ben"}'s turn`);
  }
  await sees(shortRound, "This is the last of the extra turns.");
  await press(shortRound, "End Ben's turn");
  await sees(shortRound, "Play on until one Land Life is the highest.");
  await press(shortRound, "Replay");
  await sees(shortRound, "Time was called in turn 1, so the extra turns end with turn 6.");

  await shortRoundDesk.goto(shortRound.url().replace(/\/games.*/, ""));
  await shortRoundDesk.locator("#report select").selectOption("2-0");
  await press(shortRoundDesk, "Report");
  await press(shortRoundDesk, "Correct the result");
  await shortRoundDesk.getByLabel("Result of the match").selectOption("withdrawn");
  await shortRoundDesk.getByLabel("Reason").fill("Entered at the wrong table.");
  await press(shortRoundDesk, "Preview");
  await sees(shortRoundDesk, "This table's clock has run out.");
});
