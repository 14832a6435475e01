// All that the audit knows of how exports are laid out. A new export needs only data here.
import type { Order } from "./order.ts";

/** What any log may call each column, best first, less letter case, spaces, hyphens and underscores. */
export const HEADINGS = {
  player: `player playerid uid userid user accountid account username playername playeruid roleid
    玩家 玩家id 用户 用户id 账号 帳號 プレイヤー プレイヤーid ユーザー ユーザーid 계정 spieler joueur jugador`,
  tier: `tier rarity ranktype qualitylevel stars star ⭐ ★ rank grade quality itemrarity
    星级 星級 稀有度 品质 品質 レアリティ レア度 ランク 星 등급 희귀도 seltenheit rareté rareza raridade редкость`,
  item: `item itemname name itemid resourceid result drop reward
    名称 名稱 物品 物品名称 名前 アイテム アイテム名 이름 nom nombre nome название`,
  featured: "featured isfeatured rateup israteup pickup ispickup isup 是否up ピックアップ 픽업",
  pool: `uigfgachatype gachatype cardpooltype pool pooltype pitypool pitygroup bannertype wishtype warptype poolid poolname
    祈愿类型 祈願類型 跃迁类型 躍遷類型 卡池类型 卡池類型 ガチャタイプ ガチャ種類 ガチャ種別 祈願タイプ 祈願種類`,
  banner:
    "banner bannername bannerid gachaid gachaname event 卡池 卡池名称 卡池名稱 バナー ガチャ名 ガチャ 배너",
  id: "id pullid wishid recordid eventid 祈愿id 记录id",
  sequence:
    "sequence seq pullnumber pullno pullindex pull pull# 序号 总次数 總次數 総回数 累計回数",
  count: "count times total pulls frequency quantity qty amount n 数量 數量 次数 次數 回数 個数",
  date: "timestamp datetime date pulledat createdat gachatime 日期 日付 日時 날짜 datum fecha",
  time: "time 时间 時間 抽卡时间 抽卡時間 祈愿时间 時刻 시간 zeit heure hora время",
};

export type Role = keyof typeof HEADINGS;

export interface Layout {
  readonly name: string;
  /** A header has this layout if it has one of these headings. */
  readonly marks: string;
  /** Headings that have a role in this layout alone. */
  readonly headings?: Partial<Record<Role, string>>;
  /** Which way it runs, where its times do not show. */
  readonly order?: Order;
  readonly isOnePlayer?: boolean;
  /** The exporter numbers the rows itself, so unbroken numbers do not show that it got every pull. */
  readonly numbersRows?: boolean;
  /** A sheet's name is its pool, even where there is no other sheet. */
  readonly hasPoolSheets?: boolean;
  /** Fewer digits than this are no pull's id. */
  readonly idDigits?: number;
}

/** The first that matches holds. */
export const LAYOUTS: readonly Layout[] = [
  {
    name: "OneBST",
    marks: "gachatime 抽卡时间",
    headings: { id: "gachaid" },
    idDigits: 15,
    isOnePlayer: true,
  },
  {
    name: "UIGF or SRGF",
    marks: "uigfgachatype gachatype",
    headings: { banner: "gachaid gachatype" },
    isOnePlayer: true,
  },
  {
    name: "Wuthering Waves",
    marks: "cardpooltype qualitylevel",
    order: "newest",
    isOnePlayer: true,
  },
  {
    name: "paimon.moe",
    marks: "#roll",
    headings: { sequence: "#roll" },
    order: "oldest",
    isOnePlayer: true,
    numbersRows: true,
    hasPoolSheets: true,
  },
  {
    name: "genshin-wish-export",
    marks: "withinpity 保底内 保底內 天井内 天井 innerhalbvonpity",
    headings: { sequence: "total 总次数 總次數 総回数 総計 合計 回数 ingesammt" },
    order: "oldest",
    isOnePlayer: true,
    numbersRows: true,
    hasPoolSheets: true,
  },
];

/** The other names of Genshin Impact's pools, in those layouts. 400 shares the pity of 301. */
export const POOLS: Readonly<Record<string, string>> = {
  100: "beginners'wish novicewishes 新手祈愿 新手祈願 初心者向け祈願",
  200: "standard standardwish permanentwish 常驻祈愿 常駐祈願 通常祈願",
  301: `400 characterevent charactereventwish charactereventwish2 角色活动祈愿 角色活动祈愿2 角色活動祈願
    角色活動祈願2 イベント祈願・キャラクター イベント祈願・キャラクター2`,
  302: "weaponevent weaponeventwish 武器活动祈愿 武器活動祈願 イベント祈願・武器",
  500: "chronicled chronicledwish 集录祈愿 集錄祈願 集録祈願",
};

/** Sheets that hold no pulls, or only those of the other sheets again. */
export const IDLE_SHEETS = "bannerlist information 原始数据 rawdata";

/** OneBST's data set also comes as a folder for each player, with a file for each pool. */
export const POOL_FILE = /^(?<player>.*?)[\\/]?gacha(?<pool>\d+)\.csv$/i;

/** The key that a JSON export keeps its pulls under, where that names no pool. */
export const LIST_KEYS =
  "list data pulls records items history result results wishes rows log logs";

/** UIGF's key for each game, with the tiers that its ranks may mean. The first whose top the banner has holds. */
export const GAMES: Readonly<Record<string, readonly Readonly<Record<string, string>>[]>> = {
  hk4e: [],
  hkrpg: [],
  nap: [
    { 4: "S", 3: "A", 2: "B" },
    { 4: "5", 3: "4", 2: "3" },
  ],
};

export const YES = "true yes y 1 x ✓ ✔ up wahr ja vrai oui verdadero sí 是 はい ○";
export const NO = "false no n 0 falsch nein faux non falso 否 いいえ ×";

export function wordsOf(list = ""): string[] {
  return list.match(/\S+/g) ?? [];
}
