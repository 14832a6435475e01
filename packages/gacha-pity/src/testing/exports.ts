// Simulated histories, written out as real exports are.
import { utils, write } from "@e965/xlsx";
import { draw } from "../pull.ts";
import { freshCounters } from "../rules.ts";
import { uniform } from "./banners.ts";

const START = 1_740_830_400;

/** For each player, pulls in tens, oldest first. The history begins mid-pity. */
export function historiesOf(
  banner,
  { seed, players = 3, each = 400, pool = "301", start = START },
) {
  const random = uniform(seed);
  return Array.from({ length: players }, (_, player) => {
    const at = freshCounters(banner);
    for (let pull = Math.floor(200 * random()); pull > 0; pull--) draw(banner, at, random);
    let seconds = start;
    return Array.from({ length: each }, (_, i) => {
      if (i % 10 === 0) seconds += 3000 + Math.floor(1200 * random());
      const { tier, isFeatured } = draw(banner, at, random);
      return {
        uid: `81234567890123${player}`,
        id: `${seconds}0000${String(i + 1).padStart(5, "0")}`,
        number: i + 1,
        time: new Date(1000 * seconds).toISOString().slice(0, 19).replace("T", " "),
        pool,
        banner: "First",
        rank: 5 - tier,
        name: isFeatured ? "Hero" : ["Old Knight", "Squire", "Stick"][tier],
      };
    });
  });
}

const file = (name, text) => ({ name, bytes: [new TextEncoder().encode(text)] });
const json = (name, value) => file(name, JSON.stringify(value));
const poolsOf = (pulls) => [...new Set(pulls.map(({ pool }) => pool))];
const inPool = (pulls, pool) => pulls.filter((pull) => pull.pool === pool);
const gridOf = (header, pulls, cells) => [
  [...header.split(","), ...(pulls[0]?.blank ? [pulls[0].blank] : [])],
  ...pulls.map(cells),
];
const csv = (name, ...grid) =>
  file(
    name,
    gridOf(...grid)
      .map((row) => row.join())
      .join("\n"),
  );

function workbook(name, pulls, sheets, ...grid) {
  const book = utils.book_new();
  for (const pool of poolsOf(pulls))
    utils.book_append_sheet(
      book,
      utils.aoa_to_sheet(gridOf(grid[0], inPool(pulls, pool), grid[1])),
      sheets[pool],
    );
  utils.book_append_sheet(
    book,
    utils.aoa_to_sheet([
      ["Name", "Start"],
      ["First", "2025"],
    ]),
    "Banner List",
  );
  return { name, bytes: [new Uint8Array(write(book, { type: "array" }))] };
}

const record = ({ pool, time, name, rank, id, blank }) => ({
  gacha_type: pool,
  count: "1",
  time,
  name,
  rank_type: `${rank}`,
  id,
  ...(blank && { [blank]: "" }),
});
const uigf = (pull) => ({
  ...record(pull),
  uigf_gacha_type: pull.pool,
  gacha_type: pull.pool === "301" && pull.number % 100 > 50 ? "400" : pull.pool,
});
const each = (write) => (histories) =>
  histories.flatMap((pulls, player) => write(pulls, `p${player}`));

/** From histories to files, for each layout. Each names the character banner's pool in a way that 301 picks. */
export const EXPORTS = {
  "a studio's CSV": (all) => [
    csv("log.csv", "uid,pool,pull,time,name,rarity", all.flat(), (p) => [
      p.uid,
      p.pool,
      p.number,
      p.time,
      p.name,
      p.rank,
    ]),
  ],
  "UIGF v4": (all) => [
    json("u.json", {
      info: { version: "v4.0" },
      hk4e: all.map((pulls) => ({ uid: pulls[0].uid, list: pulls.map(uigf) })),
    }),
  ],
  "UIGF v3": each((pulls, name) =>
    json(`${name}.json`, {
      info: { uid: pulls[0].uid, uigf_version: "v3.0" },
      list: pulls.toReversed().map(uigf),
    }),
  ),
  SRGF: each((pulls, name) =>
    json(`${name}.json`, {
      info: { uid: pulls[0].uid, srgf_version: "v1.0" },
      list: pulls.map((p) => ({ ...record(p), gacha_id: p.banner })),
    }),
  ),
  "paimon.moe": each((pulls, name) =>
    workbook(
      `${name}.xlsx`,
      pulls,
      { 301: "Character Event", 302: "Weapon Event" },
      "Type,Name,Time,⭐,Pity,#Roll,Group,Banner",
      (p) => ["Weapon", p.name, p.time, p.rank, 1, p.number, 1, p.banner],
    ),
  ),
  "genshin-wish-export": each((pulls, name) =>
    workbook(
      `${name}.xlsx`,
      pulls,
      { 301: "角色活动祈愿", 302: "武器活动祈愿" },
      "时间,名称,类别,星级,总次数,保底内,备注",
      (p) => [p.time, p.name, "武器", p.rank, p.number, 1],
    ),
  ),
  "OneBST, by folder": each((pulls, name) =>
    poolsOf(pulls).map((pool) =>
      csv(`${name}/gacha${pool}.csv`, "抽卡时间,名称,类别,星级", inPool(pulls, pool), (p) => [
        p.time,
        p.name,
        "武器",
        p.rank,
      ]),
    ),
  ),
  "OneBST, by file": each((pulls, name) =>
    csv(`${name}.csv`, "name,gacha_type,item_type,rank_type,gacha_id,gacha_time", pulls, (p) => [
      p.name,
      p.pool,
      "Weapon",
      p.rank,
      p.id,
      p.time,
    ]),
  ),
  "Wuthering Waves": each((pulls, name) =>
    json(`${name}.json`, {
      data: pulls.toReversed().map((p) => ({
        cardPoolType: p.pool,
        qualityLevel: p.rank,
        name: p.name,
        count: 1,
        time: p.time,
      })),
    }),
  ),
  "a Japanese sheet": each((pulls, name) =>
    csv(`${name}.csv`, "日時,ガチャ種別,名前,レアリティ", pulls.toReversed(), (p) => [
      p.time.replaceAll("-", "/"),
      p.pool,
      p.name,
      `★${p.rank}`,
    ]),
  ),
};
