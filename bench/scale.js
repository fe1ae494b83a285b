// What grows with the number of records, and what must not.
import { writeFileSync } from "node:fs";
import { percentile, roundTrip, Subject, times } from "./subject.js";

export const SIZES = [10_000, 100_000];
const DAY = 86_400_000;
const THINGS = "午餐 晚餐 咖啡 計程車 電費 房租 會議 報告 護照 保險 牙醫 機票 筆電 生日 合約 發票 健身 超市 停車 捷運".split(" ");
const PLACES = "台北 板橋 新竹 台中 高雄 東京 大阪 公司 家裡 學校 Costco IKEA Uber momo 全聯 家樂福 誠品".split(" ");

/** Ten years up to next month. Each thing is in one record of twenty. @param {number} index @param {number} count */
export function record(index, count) {
  const at = Date.now() + 30 * DAY - ((count - index) / count) * 3680 * DAY;
  const content = `${PLACES[index % 17]}的${THINGS[Math.floor(index / 7) % 20]}，單號 ${index}`;
  const [due, type] = [new Date(at).toISOString().slice(0, 10), ["expense", "task", "expense", "note", "event"][index % 5]];
  const status = at > Date.now() || index % 250 === 1 ? "open" : "done";
  const [amount, isTask] = [type === "expense" ? 50 + (index % 900) : undefined, type === "task"];
  const written = new Date(Math.min(at, Date.now())).toISOString();
  return { type, content, due, amount, status: isTask ? status : undefined, captured_at: written, done_at: isTask && status === "done" ? written : undefined };
}

const thing = (/** @type {number} */ index) => THINGS[index % 20];

/** Each is a whole trip from webhook to reply. @type {Record<string, [(index: number) => string, string]>} */
const QUESTIONS = {
  search: [(index) => `搜尋 ${index % 2 ? THINGS[index % 20] : `${PLACES[index % 17]} ${THINGS[index % 20]}`}`, "1. "],
  today: [() => "今天有什麼事", "1. "],
  "month's total": [() => "這個月花了多少", "$"],
  "month's report": [() => "月報", "%"],
  "last time": [(index) => `上次${thing(index)}是什麼時候`, "上次"],
  "next time": [(index) => `下次${thing(index)}是哪天`, "（"],
  "count, a year": [(index) => `去年${thing(index)}幾次`, "次"],
  "count, ever": [(index) => `${thing(index)}總共幾次`, "次"],
  "thing's total": [(index) => `去年${thing(index)}花多少`, "$"],
  "category's total": [() => "去年交通花多少", "$"],
  compare: [() => "這個月比上個月多花多少", "$"],
  "last bill": [() => "這期電費跟上期差多少", "$"],
  average: [(index) => `${thing(index)}平均一次多少`, "$"],
  "per day": [() => "去年平均每天花多少", "$"],
  largest: [() => "去年最貴的一筆是什麼", "$"],
  "dearest day": [() => "去年哪一天花最多", "$"],
  "biggest category": [() => "去年哪一類花最多", "$"],
  net: [() => "這個月收入扣掉支出剩多少", "$"],
  finished: [() => "上週完成了什麼", "1. "],
  noted: [() => "上週記了什麼", "1. "],
  "free time": [() => "明天下午有空嗎", "18:00"],
  fact: [(index) => `${PLACES[index % 17]}的${thing(index)}在哪裡`, "單號"],
  review: [() => "本月回顧", "$"],
};

/** @param {string} binary @param {string} fakes @param {number} count */
async function measure(binary, fakes, count) {
  const [mishu, second] = [new Subject([binary], fakes), new Subject([binary], fakes)];
  const records = Array.from({ length: count }, (_, index) => record(index, count));
  writeFileSync(`${mishu.folder}/in.jsonl`, records.map((row) => JSON.stringify(row)).join("\n"));
  writeFileSync(`${second.folder}/in.csv`, ["type,content,due,amount,status,captured_at,done_at", ...records.map((row) => Object.values(row).join())].join("\n"));
  /** @type {Record<string, number>} */
  const figures = {};
  /** @type {[string, Subject, string[]][]} */
  const commands = [["import", mishu, ["import", "in.jsonl"]], ["CSV import", second, ["import", "in.csv"]], ["export", mishu, ["export"]]];
  for (const [name, subject, words] of commands) {
    const { seconds, peak } = await subject.run(words);
    Object.assign(figures, { [`${name}, s`]: seconds, [`${name}, MiB`]: peak });
  }
  const { start, idle } = await mishu.coldStarts();
  Object.assign(figures, { "start, ms": start, "idle, MiB": idle });
  // With a model set, the rules would pass most of these on to it.
  delete mishu.settings.MISHU_MODEL;
  await mishu.start();
  const socket = await mishu.connect();
  for (const [name, [words, expected]] of Object.entries(QUESTIONS)) {
    const trips = await times(100, (index) => roundTrip(socket, words(index)));
    const wrong = trips.find((trip) => !trip.reply.includes(expected));
    if (wrong) throw new Error(`${name}: ${wrong.reply}`);
    figures[`${name}, p95 ms`] = percentile(trips.map((trip) => trip.took), 0.95);
  }
  await mishu.stop("SIGKILL");
  return figures;
}

/** @param {string} binary @param {string} fakes */
export async function scale(binary, fakes) {
  const [small, large] = await times(2, (index) => measure(binary, fakes, SIZES[index]));
  const row = (/** @type {string} */ name) => [name, { [SIZES[0]]: +small[name].toFixed(2), [SIZES[1]]: +large[name].toFixed(2) }];
  console.table(Object.fromEntries(Object.keys(small).map(row)));
}
