// What to tell someone for whom there is no task now: a title and a sentence, by reason.

const MESSAGES = {
  preparing: ["The next task is being prepared", "It will appear here by itself."],
  review: ["Your trial batch is in", "A reviewer reads it before you go on. Anything sent back will open here by itself."],
  not_launched: ["This campaign has not started yet", "Your first task will appear here by itself."],
  paused: ["This campaign is paused", "Your answers are saved. The next task will appear here when it resumes."],
  on_hold: ["Your work is paused", "Your answers are saved. The campaign’s lead will look at them before you go on."],
  closed: ["This campaign is closed", "Thank you for your work."],
  quota: ["All done", "You have answered as many tasks as one person may. Thank you."],
  rehearsed: ["That was the last task", "Nothing that you did here was stored."],
  failed_quiz: ["You did not pass the quiz", "Too few of your answers matched ours, so there are no tasks for you here. Thank you for trying."],
};

// A paid participant may get a `note`. Once they have their code, nothing more will come.
export function idleMessage(reply, hasReview) {
  if (reply.refusal) return ["This task cannot be opened", reply.refusal];
  const [title, text] = messageFor(reply, hasReview && !reply.exit);
  if (reply.exit && reply.reason === "on_hold") return ["There are no more tasks for you", reply.note];
  return [title, reply.note ? `${text} ${reply.note}` : text];
}

function messageFor({ reason, retry_after: seconds }, hasReview) {
  if (reason === "leased") {
    const minutes = Math.ceil(seconds / 60);
    return [
      "Others are working on the remaining tasks",
      `One may come free in about ${minutes} minute${minutes === 1 ? "" : "s"}. This page keeps checking.`,
    ];
  }
  const more = hasReview ? " If a reviewer sends a chat back, it will open here." : "";
  return MESSAGES[reason] ?? ["All done", `Nothing is left for you in this campaign. Thank you.${more}`];
}
