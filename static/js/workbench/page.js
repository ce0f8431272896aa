// Joins a tab's logic to the browser: storage, the clock, the keyboard and the views.
//
// Each kind gives its `rules` for the reducer, and a task view, which has:
//   open(task)                    lay out a task
//   show(state, fields)           bring it up to date
//   focus(state)                  take the focus to the cursor
//   handleKey(key)                optional: say whether the key was its own

import { LocalStore } from "../local_store.js";
import { Api } from "./api.js";
import { Inbox } from "./inbox.js";
import { fieldsOf } from "./logic/draft.js";
import { Preview } from "./preview.js";
import { Tab } from "./tab.js";
import { upgrade } from "./upgrade.js";
import { element } from "./view/dom.js";
import { connectButtons, showFrame } from "./view/frame.js";
import { connectGuidelines, reloadWithNew } from "./view/guidelines.js";
import { connectKeys } from "./view/keys.js";

// Another tab writes to the storage at each keystroke, so wait until it pauses.
const STORAGE_PAUSE_MS = 400;
const ACTIVITY_PAUSE_MS = 1000;

export async function start(rules, makeView) {
  const { campaign, person, storage: owner, review, guidelines, leaseMinutes, preview, hidesSource } = element("workbench").dataset;
  const api = new Api(person);
  const onlyTask = JSON.parse(element("only-task")?.textContent ?? null);
  // A lead who tries the task has none.
  const inbox = element("inbox") && new Inbox(api, campaign, JSON.parse(element("inbox").textContent));
  const thisTab = new LocalStore(owner, "tab", () => sessionStorage);
  const dispatch = (event) => tab.dispatch(event);
  const view = makeView(dispatch);
  await upgrade(owner, api, rules);
  const tab = new Tab({
    ...{ rules, campaign, guidelineVersion: Number(guidelines), hasReview: review !== undefined, leaseMs: leaseMinutes * 60000 },
    writer: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    ...thisTab.get("before-reload"),
    server: preview === undefined ? api : new Preview(api, campaign, rules, hidesSource !== undefined, onlyTask),
    store: new LocalStore(owner, "queue"),
    clock: browserClock(),
    onChange: renderer(view, inbox),
  });
  connectButtons(tab);
  inbox?.connect(tab);
  connectGuidelines(view, dispatch);
  connectKeys(rules, view, dispatch);
  connectWindow(tab, thisTab);
  tab.resync({ isVisible: !document.hidden });
}

function connectWindow(tab, thisTab) {
  const mayLoseWork = () => !tab.state.isQueueKept && !(tab.server instanceof Preview);
  const resync = () => document.hidden || tab.resync();
  const away = (isVisible) => {
    tab.dispatch({ type: "away", isVisible });
    const { timings, task, lastOpen } = tab.state;
    thisTab.put("before-reload", { timings, lastOpen: task?.id ?? lastOpen });
  };
  addEventListener("focus", resync);
  addEventListener("online", () => tab.resync({ isVisible: !document.hidden }));
  addEventListener("blur", () => away(!document.hidden));
  addEventListener("pagehide", () => away(false));
  addEventListener("pageshow", (event) => event.persisted && resync());
  document.addEventListener("visibilitychange", () => (document.hidden ? away(false) : resync()));
  addEventListener("beforeunload", (event) => mayLoseWork() && event.preventDefault());

  let [storageTimer, activeAt] = [null, 0];
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(tab.store.prefix)) return;
    clearTimeout(storageTimer);
    storageTimer = setTimeout(resync, STORAGE_PAUSE_MS);
  });
  const onActivity = () => {
    if (Date.now() - activeAt < ACTIVITY_PAUSE_MS) return;
    activeAt = Date.now();
    tab.dispatch({ type: "activity" });
  };
  // Captured, since the scrolling of a long source does not bubble up from its pane.
  for (const type of ["keydown", "pointerdown", "pointermove", "scroll"]) addEventListener(type, onActivity, { passive: true, capture: true });
}

function renderer(view, inbox) {
  const done = { openings: 0, focusMoves: 0 };
  let [latest, isRendering] = [null, false];

  function render(state) {
    if (state.phase === "leaving") return leave(state);
    // While the next task loads, the last one stays as it was, so that nothing flashes.
    const fields = state.task && state.phase !== "loading" ? fieldsOf(state) : null;
    showFrame(state, fields);
    inbox?.follow(state);
    if (!fields) return;
    if (done.openings !== state.openings) {
      view.open(state.task);
      scrollTo(0, 0);
    }
    view.show(state, fields);
    // In the question editor's frame, the page must not take the focus from someone who is typing.
    if (done.focusMoves !== state.focusMoves && (window === top || document.hasFocus())) view.focus(state);
    Object.assign(done, { openings: state.openings, focusMoves: state.focusMoves });
  }

  function leave({ exit, campaign }) {
    if (done.exit) return;
    done.exit = exit;
    if (exit === "quiz") location.assign(`/campaigns/${campaign}/quiz/`);
    else reloadWithNew(exit);
  }

  // Moving the focus is itself an event, so a new state can come in mid-render.
  return (state) => {
    latest = state;
    if (isRendering) return;
    isRendering = true;
    try {
      for (let shown; shown !== latest; ) render((shown = latest));
    } finally {
      isRendering = false;
    }
  };
}

function browserClock() {
  // Monotonic, unlike Date.now(), and still comparable between tabs.
  const now = () => performance.timeOrigin + performance.now();
  let timer;
  function wakeAt(time, callback) {
    clearTimeout(timer);
    if (time < Infinity) timer = setTimeout(callback, Math.ceil(time - now()));
  }
  return { now, wakeAt };
}
