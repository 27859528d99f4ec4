// What the page says of a task or a notice, in cards and in tables.
//
// Rich text is a list of strings, and of objects that have a `text` and a `go` to call on a click.

const tasksByName = new Map(data.tasks.map((task) => [task.name, task]));
const LONGEST_NAME = data.tasks.reduce((most, { name }) => Math.max(most, name.length), 0);

const taskLink = (task) => ({ text: task.name, go: () => goTo(task) });
const statusOf = ({ fate }) => LOOK[fate]?.name.toLowerCase() ?? fate;

/** Rich text, or a string, as nodes. */
function nodesOf(rich, withLinks = true) {
  const link = ({ text, go }) => {
    const onclick = (event) => {
      event.preventDefault();
      go();
    };
    return withLinks ? element("a", { href: "#chart", onclick }, text) : text;
  };
  // A line would otherwise break at a date's hyphens.
  const plain = (text) => text.split(/(?<=^|\s)(\d{4}-\d\d-\d\d)\b/).map((piece, index) => (index % 2 ? element("time", {}, piece) : piece));
  return [rich].flat().filter(Boolean).flatMap((part) => (typeof part === "string" ? plain(part) : link(part)));
}

/** The task whose name begins `text` and ends at the end of a word: the longest, if several do. */
function taskAtStartOf(text) {
  const ends = [...text.slice(0, LONGEST_NAME + 1).matchAll(/[ ,;]|$/g)];
  return ends.map(({ index }) => tasksByName.get(text.slice(0, index))).findLast(Boolean);
}

/**
 * A reason, with its tasks as links. A task may be named "it" or "5", so names are sought only
 * after the words that bring one in, and along a list.
 */
function linked(reason) {
  const plain = (text) => text.replaceAll("; option ", ";\noption ").replace(/(?<= \d{4}-\d\d-\d\d)T([\d:.]+)Z/g, " $1");
  const rich = [];
  let rest = reason;
  for (let lead; (lead = /(held by|the state for|between it and|precedence with|spacing with|the cycle|follow|predecessor|lag after) /.exec(rest)); ) {
    let gap = rest.slice(0, lead.index + lead[0].length);
    rich.push(plain(gap));
    rest = rest.slice(gap.length);
    gap = "";
    for (let task; gap !== undefined && (task = taskAtStartOf(rest.slice(gap.length))); gap = /^(, | and )/.exec(rest)?.[0]) {
      // After "and" may come the next resource, which can have a task's name.
      const after = rest.slice(gap.length + task.name.length);
      if (after.startsWith(" is held by ")) break;
      rich.push(gap, taskLink(task));
      rest = after;
    }
  }
  return [...rich, plain(rest)];
}

/** A notice without the name of its subject. */
const newsOf = ({ parts }) => parts.map((part) => (typeof part === "string" ? part : moment(part))).join("");

function noticeText(notice) {
  if (!notice.subject) return newsOf(notice);
  return [notice.task === null ? notice.subject : taskLink(data.tasks[notice.task]), ...linked(newsOf(notice))];
}

function reasonOf(task) {
  const news = task.lastNotice ? newsOf(task.lastNotice).trimStart() : "";
  const reason = task.fate === "dropped" ? news || task.reason : task.reason || news;
  return reason && linked(reason);
}

const optionOf = (task, { option }) => task.options[option]?.name ?? "";
const asksFor = (task) => (task.min_duration === null ? "" : `${duration(task.min_duration)} to `) + duration(task.duration);
const withOption = (task, run, text) => text + (run.option === null ? "" : `, option ${optionOf(task, run)}`);

function holdText({ resource, demand, setup, teardown, state }) {
  const { name, capacity } = data.resources[resource];
  const margins = Object.entries({ setup, teardown }).filter(([, length]) => length).map(([what, length]) => `${what} ${duration(length)}`);
  const amount = demand === 1 && capacity === 1 ? "" : ` × ${number(demand)}`;
  return name + amount + (state === null ? "" : ` in ${state}`) + (margins.length ? ` (${margins.join(", ")})` : "");
}

const signed = (amount) => (amount > 0 ? "+" : "") + number(amount);
const lines = (texts) => texts.flatMap((rich) => ["\n", rich].flat()).slice(1);

function positionText(resource, position) {
  const coordinates = position.slice(0, data.resources[resource].turns ? 3 : dimensions[resource]).map((it) => rounded(it, 6));
  return coordinates.length > 1 ? `(${coordinates.join(", ")})` : coordinates[0];
}

function trackText({ resource, start, end }) {
  const [from, to] = [start, end].map((position) => positionText(resource, position));
  return `${data.resources[resource].name} ${from === to ? `at ${from}` : `from ${from} to ${to}`}`;
}

function dueText({ time, late, early }) {
  const losses = Object.entries({ late, early }).filter(([, { amount }]) => amount);
  return [moment(time), ...losses.map(([side, { amount, per }]) => `loses ${number(amount)}/${per} if ${side}`)].join("\n");
}

/** How long after an instant something comes, from `least` to `most`. Either may be null, for no bound. */
function lagText(least, most) {
  if (most !== null && most <= 0 && least !== 0) return lagText(-most, least === null ? null : -least).replace(/after$/, "before");
  if (least === null) return most === null ? "at any time before or after" : `at most ${duration(most)} after`;
  if (least < 0) return most === null ? `at most ${duration(-least)} before` : `from ${duration(-least)} before to ${duration(most)} after`;
  if (least === most) return least ? `exactly ${duration(least)} after` : "just as";
  if (most === null) return least ? `at least ${duration(least)} after` : "after";
  return `${duration(least)} to ${duration(most)} after`;
}

/** A task's spacings, as sentences in which it is "this". */
function spacingList(task, inFull) {
  const LISTED = 6;
  const name = (index) => (data.tasks[index] === task ? "this" : taskLink(data.tasks[index]));
  const texts = task.spacings.slice(0, inFull ? Infinity : LISTED).map(({ before, after, from, to, lag, max_lag }) =>
    [name(after), ` ${to}s ${lagText(lag, max_lag)} `, name(before), ` ${from}s`]);
  if (texts.length < task.spacings.length) texts.push(`and ${count(task.spacings.length - texts.length)} more`);
  return texts.length > 0 && lines(texts);
}

/** What a slew or a transition goes from, and to. */
const endsOf = ({ resource, kind, from, to }) => [from, to].map((it) => (kind === "slew" ? positionText(resource, it) : it));

function changeoverText(changeover) {
  const [from, to] = endsOf(changeover);
  return `${duration(changeover.length)} for ${data.resources[changeover.resource].name}, from ${from} to ${to}`;
}

function changeoverCard(changeover) {
  const { resource, kind, task, previous, length, end } = changeover;
  const [from, to] = endsOf(changeover);
  const facts = [
    ["From", previous === null ? `${from}, its initial state` : `${from}, after ${data.tasks[previous].name}`],
    ["To", `${to}, for ${data.tasks[task].name}`],
    ["Takes", duration(length) + (kind === "slew" && data.resources[resource].settle ? `, with ${duration(data.resources[resource].settle)} to settle` : "")],
    ["Done by", moment(end)],
  ];
  return { title: `${LOOK[kind].name} of ${data.resources[resource].name}`, facts };
}

function pinOf(task) {
  const where = withOption(task, task.pin, task.pin.end === null ? moment(task.pin.start) : span(task.pin));
  return keepsPin(task, task.actual) ? where : `${where}\nnot kept`;
}

/** A task's windows as times, each a link to its place on the chart. */
function windowList(task) {
  const windows = windowsOf(task);
  if (!windows.length) return "none, so it can never run";
  if (windows.every(({ start, end }) => start === 0 && end === Infinity)) return "any time";
  const factor = ({ priority }) => (priority === 1 ? "" : ` (priority × ${number(priority)})`);
  return lines(windows.map((window) => [
    { text: span(window), go: () => reveal(rowFor(task, window.option), window) },
    window.option === null ? "" : `, option ${optionOf(task, window)}${factor(task.options[window.option])}`,
  ]));
}

/** A card has a `title` and `facts`, each a name and its text. Only a chosen task's is `inFull`. */
function taskCard(task, inFull = false) {
  const describe = (run) => withOption(task, run, `${span(run)}\n${duration(lengthOf(run))}`);
  const option = (task.actual ?? task.planned)?.option;
  const change = ({ store, amount }) => `${data.stores[store].name} ${signed(amount)}`;
  const flow = ({ store, amount, per }) => `${change({ store, amount })}/${per}`;
  const factor = task.options[option]?.priority ?? 1;
  const leadUp = (kind) => [LOOK[kind].name, task.changeovers.filter((it) => it.kind === kind).map(changeoverText).join("\n")];
  const facts = [
    ["Status", statusOf(task)],
    ["Planned", task.planned && describe(task.planned)],
    [task.fate === "waiting" ? "Now planned" : "Executed", task.actual && hasDeparted(task) && describe(task.actual)],
    ["Pinned", task.pin && pinOf(task)],
    ["Reason", reasonOf(task)],
    ["Asks for", asksFor(task)],
    ["Priority", number(task.priority) + (factor === 1 ? "" : ` × ${number(factor)} for its option`) + (task.mandatory ? ", mandatory" : "")],
    ["Due", task.due && dueText(task.due)],
    ["Holds", holdsOf(task, option).map(holdText).join("\n")],
    ["Position", task.positions.map(trackText).join("\n")],
    leadUp("slew"),
    leadUp("transition"),
    ["Changes", under(task, option, "changes").map(change).join("\n")],
    ["Flows", under(task, option, "flows").map(flow).join("\n")],
    ["Spacings", spacingList(task, inFull)],
    ...task.attributes,
    ["Windows", inFull && windowList(task)],
  ];
  return { title: task.name, facts: facts.filter(([, text]) => text), task };
}

function fillCard(card, { title, facts }, withLinks) {
  const list = element("dl", {});
  for (const [name, text] of facts) {
    const value = element("dd", {});
    for (const node of nodesOf(text, withLinks)) value.append(node);
    list.append(element("dt", {}, name), value);
  }
  card.replaceChildren(element("strong", {}, title), list);
  card.hidden = false;
}
