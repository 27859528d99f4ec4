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
  for (let lead; (lead = /(held by|follow|predecessor|lag after) /.exec(rest)); ) {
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

function holdText({ resource, demand, setup, teardown }) {
  const { name, capacity } = data.resources[resource];
  const margins = Object.entries({ setup, teardown }).filter(([, length]) => length).map(([what, length]) => `${what} ${duration(length)}`);
  return name + (demand === 1 && capacity === 1 ? "" : ` × ${number(demand)}`) + (margins.length ? ` (${margins.join(", ")})` : "");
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
  return windows.flatMap((window) => [
    "\n",
    { text: span(window), go: () => reveal(rowFor(task, window.option), window) },
    window.option === null ? "" : `, option ${optionOf(task, window)}`,
  ]).slice(1);
}

/** A card has a `title` and `facts`, each a name and its text. Only a chosen task's is `inFull`. */
function taskCard(task, inFull = false) {
  const describe = (run) => withOption(task, run, `${span(run)}\n${duration(lengthOf(run))}`);
  const change = ({ store, amount }) => `${data.stores[store].name} ${amount > 0 ? "+" : ""}${number(amount)}`;
  const holds = holdsOf(task, (task.actual ?? task.planned)?.option);
  const facts = [
    ["Status", statusOf(task)],
    ["Planned", task.planned && describe(task.planned)],
    [task.fate === "waiting" ? "Now planned" : "Executed", task.actual && hasDeparted(task) && describe(task.actual)],
    ["Pinned", task.pin && pinOf(task)],
    ["Reason", reasonOf(task)],
    ["Asks for", asksFor(task)],
    ["Priority", number(task.priority) + (task.mandatory ? ", mandatory" : "")],
    ["Holds", holds.map(holdText).join("\n")],
    ["Changes", task.changes.map(change).join("\n")],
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
