/** A record of format 3, with its fields where format 4 has them. It is written apart from the migration that it tests. */
export function inFormat4({ run, savedAt }) {
  const listed = ({ pair, ...undo }) => ({ ...undo, pairs: pair ? [pair] : [] })
  const moved = {
    ...run,
    attempts: run.attempts.map(({ passed, ...attempt }) => ({ ...attempt, acknowledged: passed })),
    undos: run.undos?.map(listed),
    undoing: run.undoing && listed(run.undoing),
  }
  return JSON.parse(JSON.stringify({ version: 4, savedAt, run: moved }))
}
