// Which decisions passed their limit, and who stood still for it.

/** A mean hides late decisions, so a thought may bring their count. */
function overrunsIn(take, { overruns, ns, expansions }) {
  const passes = (used, limit) => limit > 0 && used > limit;
  return overruns ?? Number(passes(ns, take.limit_ns) || passes(expansions, take.limit_expansions));
}

/**
 * For each frame: how many of the decisions that led to it were late, and who sat that step out.
 * A team that thinks as one is the agent `undefined`, as in its thoughts.
 *
 * Whoever forfeits makes its late move afterwards, without deciding again. That tells it from one
 * that was late at no cost, and chose to stay.
 */
function latenessOf(take) {
  const late = new Set(); // by their latest decisions
  return take.frames.map((frame, index) => {
    let overruns = 0;
    for (const thought of frame.thoughts) {
      const count = overrunsIn(take, thought);
      late[count > 0 ? "add" : "delete"](thought.agent);
      overruns += count;
    }
    const [last, next] = [take.frames[index - 1], take.frames[index + 1]];
    if (!take.limited || !last || !next) return { overruns, waiting: [] };
    const deciding = new Set(next.thoughts.map((thought) => thought.agent));
    const stood = (i) => frame.x[i] === last.x[i] && frame.y[i] === last.y[i];
    const waits = (agent) => !deciding.has(agent) &&
      (agent === undefined ? frame.x.some((_, i) => stood(i)) : stood(agent));
    return { overruns, waiting: [...late].filter(waits) };
  });
}
