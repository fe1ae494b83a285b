// Rebuilding an empty store from a Notion database, at Notion's own rate limit.
import { serve } from "./fakes.js";
import { record, SIZES } from "./scale.js";
import { Subject } from "./subject.js";

const ID = "1a2b3c4d-5e6f-8a7b-9c8d-0e1f2a3b4c5d";
const FIRST = Date.parse("2020-01-01T00:00:00Z");
const QUERY_CAP = 10_000;

/** One a minute. @param {number} index @param {number} count */
function page(index, count) {
  const [time, { content }] = [new Date(FIRST + index * 60_000).toISOString(), record(index, count)];
  const title = { id: "title", type: "title", title: [{ type: "text", text: { content }, plain_text: content }] };
  const id = `${ID.slice(0, 24)}${index.toString(16).padStart(12, "0")}`;
  const parent = { type: "data_source_id", data_source_id: ID };
  return { object: "page", id, parent, created_time: time, last_edited_time: time, in_trash: false, properties: { Name: title } };
}

/** @param {number} count @returns {import("./fakes.js").Answerer} */
function workspace(count) {
  /** @type {Record<string, object>} */
  const properties = { Name: { id: "title", name: "Name", type: "title", title: {} } };
  return (path, body) => {
    const request = JSON.parse(body || "{}");
    if (path.includes("/query")) {
      const since = Date.parse(body.match(/"on_or_after":"([^"]+)"/)?.[1] ?? "") || FIRST;
      const first = Math.min(count, Math.ceil((since - FIRST) / 60_000));
      const [from, end] = [Number(request.start_cursor ?? first), Math.min(count, first + QUERY_CAP)];
      const until = Math.min(end, from + request.page_size);
      const results = Array.from({ length: until - from }, (_, index) => page(from + index, count));
      const status = { type: until === end && end < count ? "incomplete" : "complete" };
      return JSON.stringify({ results, next_cursor: until < end ? String(until) : null, request_status: status });
    }
    for (const [name, column] of Object.entries(request.properties ?? {})) {
      properties[name] = { id: `c${Object.keys(properties).length}`, name, type: Object.keys(column).find((key) => key !== "type"), ...column };
    }
    return JSON.stringify({ id: ID, title: [], in_trash: false, data_sources: [{ id: ID }], parent: { database_id: ID }, properties });
  };
}

/** @param {string} binary @param {string} fakes */
export async function notion(binary, fakes) {
  for (const count of SIZES) {
    const mishu = new Subject([binary], fakes);
    Object.assign(mishu.settings, { NOTION_TOKEN: "benchmark", MISHU_NOTION__DATABASE: ID, MISHU_NOTION__BASE_URL: await serve(workspace(count)) });
    const { seconds, peak } = await mishu.run(["search", "護照"]);
    const rows = (await mishu.output(["export"])).split("\n").length - 1;
    console.table({ "Notion rebuild": { rows, seconds: +seconds.toFixed(1), MiB: +peak.toFixed(1) } });
  }
}
